import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.SleepingMillisIdleStrategy;

/**
 * One end of the exchange on Aeron IPC, by its fastest means: exclusive publications, messages written in place, polling
 * of the image itself, and busy spinning. Arguments: {@code origin FOLDER} or {@code target FOLDER THREADING TERM_BYTES}.
 */
final class OnAeron implements Exchange.Link, FragmentHandler {
    private static final String CHANNEL = "aeron:ipc";
    private static final int TO_TARGET = 1;
    private static final int TO_ORIGIN = 2;
    private static final int FRAGMENTS_A_POLL = 256;
    private static final long STOP = Long.MIN_VALUE;

    /** The driver, where it has no thread, runs after so many polls or messages: seldom enough to cost a round trip nothing. */
    private static final int STEPS_BETWEEN_DUTIES = 1024;

    private final BufferClaim claim = new BufferClaim();
    private final ExclusivePublication out;
    private final Image in;
    private long received;
    private long sum;

    private OnAeron(Aeron aeron, int outStream, int inStream, Runnable duty) {
        out = aeron.addExclusivePublication(CHANNEL, outStream);
        Subscription subscription = aeron.addSubscription(CHANNEL, inStream);
        while (!out.isConnected() || subscription.hasNoImages() || out.availableWindow() <= 0) {
            duty.run();
            Thread.yield();
        }
        in = subscription.imageAtIndex(0);
    }

    static void main(String[] arguments) {
        Aeron.Context client =
                new Aeron.Context().aeronDirectoryName(arguments[1]).preTouchMappedMemory(true);
        if (arguments[0].equals("origin")) {
            originate(client);
        } else {
            serve(client, ThreadingMode.valueOf(arguments[2]), Integer.parseInt(arguments[3]));
        }
    }

    private static void originate(Aeron.Context client) {
        try (Aeron aeron = Aeron.connect(client)) {
            OnAeron origin = new OnAeron(aeron, TO_TARGET, TO_ORIGIN, () -> {});
            new Exchange(origin).measure();
            origin.send(STOP);
        }
    }

    /** The target holds the media driver, so that there are two processes, as with Yonder. */
    private static void serve(Aeron.Context client, ThreadingMode threading, int termBytes) {
        MediaDriver.Context settings = new MediaDriver.Context()
                .aeronDirectoryName(client.aeronDirectoryName())
                .threadingMode(threading)
                .sharedIdleStrategy(new SleepingMillisIdleStrategy(1))
                .ipcTermBufferLength(termBytes)
                .termBufferSparseFile(false);
        try (MediaDriver driver = MediaDriver.launch(settings);
                Aeron aeron = Aeron.connect(client.driverAgentInvoker(driver.sharedAgentInvoker())
                        .useConductorAgentInvoker(threading == ThreadingMode.INVOKER))) {
            Runnable duty = () -> {
                if (threading == ThreadingMode.INVOKER) {
                    driver.sharedAgentInvoker().invoke();
                    aeron.conductorAgentInvoker().invoke();
                }
            };
            new OnAeron(aeron, TO_ORIGIN, TO_TARGET, duty).answerUntilStopped(duty);
        }
    }

    private void answerUntilStopped(Runnable duty) {
        FragmentHandler handler = this::answer;
        int steps = 0;
        while (received != STOP) {
            int messages = in.poll(handler, FRAGMENTS_A_POLL);
            if (messages == 0) {
                Thread.onSpinWait();
            }
            steps += 1 + messages;
            if (steps >= STEPS_BETWEEN_DUTIES) {
                steps = 0;
                duty.run();
            }
        }
    }

    private void answer(DirectBuffer buffer, int offset, int length, Header header) {
        long number = buffer.getLong(offset);
        if (number >= 0) {
            sum += number;
        } else if (number == STOP) {
            received = STOP;
        } else {
            send(sum - number);
        }
    }

    @Override
    public void send(long number) {
        for (long result; (result = out.tryClaim(Long.BYTES, claim)) < 0; Thread.onSpinWait()) {
            if (result != Publication.BACK_PRESSURED && result != Publication.ADMIN_ACTION) {
                throw new IllegalStateException("Aeron cannot send: " + Publication.errorString(result));
            }
        }
        claim.buffer().putLong(claim.offset(), number);
        claim.commit();
    }

    @Override
    public long ask(long number) {
        send(number);
        while (in.poll(this, 1) == 0) {
            Thread.onSpinWait();
        }
        return received;
    }

    @Override
    public void onFragment(DirectBuffer buffer, int offset, int length, Header header) {
        received = buffer.getLong(offset);
    }
}

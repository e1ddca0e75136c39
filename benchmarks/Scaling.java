import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;

/** Times work of one size and of ten times that size, between two ranks. Both sizes of data are beyond the caches. */
final class Scaling {
    private static final int MEBIBYTE = 1 << 20;
    private static final int MOST_MEBIBYTES = 400;
    private static final int ROUNDS = 7;

    private final Job job;
    private final int peer;
    private final MemorySegment source = Arena.global().allocate((long) MOST_MEBIBYTES * MEBIBYTE, 4096);
    private final MemorySegment word = Arena.global().allocate(JAVA_LONG);
    private final Window window;
    private final ActiveMessage counter;
    private long handled;

    private Scaling(Job job) {
        this.job = job;
        peer = 1 - job.rank();
        window = Window.allocate(job, source.byteSize());
        counter = ActiveMessage.register(job, "counter", _ -> handled++);
    }

    static void main() {
        Job.run(job -> new Scaling(job).measure());
    }

    private void measure() {
        int mebibytes = MOST_MEBIBYTES / 10;
        report("MiB put", mebibytes, this::put);
        report("MiB sent", mebibytes, this::send);
        report("MiB all-reduced", mebibytes, this::allReduce);
        report("messages waiting, each with its own tag", 10_000, this::receiveBackwards);
        report("receives waiting, each with its own tag", 10_000, this::sendBackwards);
        report("active messages", 100_000, this::count);
        report("windows open at once", 100, this::openWindows);
    }

    private void report(String what, int size, IntConsumer work) {
        double[] small = new double[ROUNDS];
        double[] large = new double[ROUNDS];
        for (int round = -ROUNDS / 2; round < ROUNDS; round++) {
            small[Math.max(0, round)] = millis(work, size);
            large[Math.max(0, round)] = millis(work, 10 * size);
        }
        Arrays.sort(small);
        Arrays.sort(large);
        if (job.rank() == 0) {
            double once = small[ROUNDS / 2];
            double tenfold = large[ROUNDS / 2];
            System.out.printf(
                    Locale.ROOT,
                    "%7d %-40s %8.2f ms, tenfold %8.2f ms: %4.1f%n",
                    size,
                    what,
                    once,
                    tenfold,
                    tenfold / once);
        }
    }

    private double millis(IntConsumer work, int size) {
        job.barrier();
        long start = System.nanoTime();
        work.accept(size);
        job.barrier();
        return (System.nanoTime() - start) / 1e6;
    }

    private MemorySegment data(int mebibytes) {
        return source.asSlice(0, (long) mebibytes * MEBIBYTE);
    }

    private void put(int mebibytes) {
        if (job.rank() == 0) {
            window.put(peer, 0, data(mebibytes));
        }
        window.fence();
    }

    private void send(int mebibytes) {
        if (job.rank() == 0) {
            job.send(peer, 0, data(mebibytes));
        } else {
            job.receive(peer, 0, data(mebibytes));
        }
    }

    private void allReduce(int mebibytes) {
        MemorySegment data = data(mebibytes);
        job.allReduce(Op.SUM, DataType.DOUBLE, data, window.local().asSlice(0, data.byteSize()));
    }

    private void receiveBackwards(int messages) {
        for (int tag = 0; tag < messages; tag++) {
            if (job.rank() == 0) {
                job.send(peer, tag, word);
            } else {
                job.receive(peer, messages - 1 - tag, word);
            }
        }
    }

    private void sendBackwards(int messages) {
        List<Request<?>> receives = new ArrayList<>();
        for (int tag = 0; tag < messages && job.rank() == 1; tag++) {
            receives.add(job.receiveAsync(peer, tag, word));
        }
        job.barrier();
        for (int tag = messages - 1; tag >= 0 && job.rank() == 0; tag--) {
            job.send(peer, tag, word);
        }
        Request.awaitAll(receives);
    }

    private void count(int messages) {
        long expected = handled + messages;
        job.barrier();
        for (int i = 0; i < messages && job.rank() == 0; i++) {
            counter.send(peer, word);
        }
        job.quiesce();
        if (job.rank() == 1 && handled != expected) {
            throw new IllegalStateException(handled + " messages were handled, not " + expected);
        }
    }

    private void openWindows(int count) {
        List<Window> windows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            windows.add(Window.allocate(job, 4096));
        }
        windows.forEach(Window::close);
    }
}

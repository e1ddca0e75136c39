package dev.yonder.internal.bootstrap.pmi;

import dev.yonder.error.WaitTimeoutException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.Deaths;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;

/** A rank's side of PMI-1, for any launcher that speaks it. */
public final class PmiClient implements Bootstrap {
    // Slurm reads at most 1,024 bytes a line, names included.
    private static final int PIECE_CHARACTERS = 640;
    private static final int LONGEST_REASON = PmiStream.LONGEST_LINE / 8;
    private static final long ABORT_PATIENCE_SECONDS = 5;

    // A launcher may be paused as a rank may; only the end of the stream says that it is gone.
    private static final long NO_LIMIT = Long.MAX_VALUE;

    private final Place place;
    private final Settings settings;
    private final IntConsumer halt;
    private final Deaths deaths = new Deaths();
    private final ReentrantLock turn = new ReentrantLock();
    private final PmiSession session;
    private final String store;
    private volatile boolean closed;

    /**
     * What the launcher told this process through its environment.
     *
     * @param extended whether the launcher knows the additions that {@link PmiLine} lists
     */
    public record Place(int rank, int size, int ranksOnMachine, boolean extended) {}

    /** Greets the launcher. {@code halt} ends this process, after an abort or when the launcher is gone. */
    public PmiClient(Pipe pipe, Place place, Settings settings, IntConsumer halt) {
        this.place = place;
        this.settings = settings;
        this.halt = halt;
        this.session = new PmiSession(pipe, deaths, () -> halt.accept(1));
        PmiLine init = PmiLine.of("init").with("pmi_version", 1).with("pmi_subversion", 1);
        try {
            call(init, "response_to_init", "start PMI");
            this.store = call(PmiLine.of("get_my_kvsname"), "my_kvsname", "start PMI")
                    .field("kvsname");
        } catch (YonderException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public int rank() {
        return place.rank();
    }

    @Override
    public int size() {
        return place.size();
    }

    @Override
    public int ranksOnMachine() {
        return place.ranksOnMachine();
    }

    @Override
    public boolean singleMachine() {
        return place.ranksOnMachine() == place.size();
    }

    /** A value travels in pieces, each led by "m" if more follow and by "e" at the end. */
    @Override
    public void put(String key, String value) {
        String encoded = PmiLine.encode(value);
        int start = 0;
        int piece = 0;
        do {
            int end = Math.min(encoded.length(), start + PIECE_CHARACTERS - 1);
            String text = (end < encoded.length() ? "m" : "e") + encoded.substring(start, end);
            call(keyed("put", rank(), key, piece++).with("value", text), "put_result", "publish " + key);
            start = end;
        } while (start < encoded.length());
    }

    @Override
    public String get(int rank, String key) {
        StringBuilder encoded = new StringBuilder();
        for (int piece = 0; ; piece++) {
            String text = call(keyed("get", rank, key, piece), "get_result", "look up " + key + " of rank " + rank)
                    .field("value");
            encoded.append(text, Math.min(1, text.length()), text.length());
            if (!text.startsWith("m")) {
                return PmiLine.decode(encoded.toString());
            }
        }
    }

    @Override
    public void fence() {
        turn.lock();
        try {
            PmiLine reply = session.call(PmiLine.of("barrier_in"), settings.number(Setting.START_TIMEOUT));
            if (reply == null) {
                throw giveUp();
            }
            PmiSession.accepted(reply, "barrier_out", "wait for the other ranks");
        } finally {
            turn.unlock();
        }
    }

    @Override
    public void watch(DeathListener listener) {
        deaths.watch(listener);
    }

    @Override
    public void abort(int status, String reason) {
        System.out.flush();
        System.err.flush();
        PmiLine abort = PmiLine.of("abort").with("exitcode", status);
        try {
            if (place.extended()) {
                abort.withText("reason", reason.substring(0, Math.min(reason.length(), LONGEST_REASON)));
            } else {
                System.err.println(describeAbort(reason));
            }
            session.expectEnd();
            session.send(abort);
            // Peers that saw this process end would report that, and hide the reason. The launcher ends all at once.
            new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, ABORT_PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (IOException launcherOutOfReach) {
            if (place.extended()) {
                System.err.println(describeAbort(reason));
            }
        }
        halt.accept(status);
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        deaths.unwatch();
        session.expectEnd();
        try {
            call(PmiLine.of("finalize"), "finalize_ack", "leave");
        } finally {
            closed = true;
            session.close();
        }
    }

    private String describeAbort(String reason) {
        return "yonder: rank " + rank() + " ended the job: " + reason;
    }

    /** The barrier's reply may still come, so the line is out of step, and only an abort may follow. */
    private WaitTimeoutException giveUp() {
        closed = true;
        PmiLine reply = place.extended() ? session.call(PmiLine.of("barrier_give_up"), NO_LIMIT) : null;
        String missing = reply != null && reply.has("why") ? reply.text("why") : "not all ranks had joined";
        return new WaitTimeoutException(missing + " after " + settings.describe(Setting.START_TIMEOUT));
    }

    private PmiLine keyed(String command, int rank, String key, int piece) {
        return PmiLine.of(command).with("kvsname", store).with("key", "y" + rank + "-" + key + "-" + piece);
    }

    private PmiLine call(PmiLine request, String expected, String action) {
        turn.lock();
        try {
            PmiLine reply = closed ? null : session.call(request, NO_LIMIT);
            if (reply == null) {
                throw new YonderException("cannot " + action + ": the line to the launcher is closed");
            }
            return PmiSession.accepted(reply, expected, action);
        } finally {
            turn.unlock();
        }
    }
}

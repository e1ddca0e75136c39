package dev.yonder.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.yonder.error.LimitExceededException;
import dev.yonder.ucx.Native.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;

/**
 * Where a progress thread sleeps: on the worker's event descriptor, and on one that any thread can ring. UCX's own signal
 * would not do, since it is cleared only under the engine lock.
 */
final class Alarm implements AutoCloseable {
    static final int EFD_CLOEXEC = 0x80000;
    static final int EFD_NONBLOCK = 0x800;
    static final short POLLIN = 1;

    /** The size of a {@code struct pollfd}, and the offsets of its {@code events} and {@code revents}. */
    static final int WATCH_BYTES = 8;

    static final int WANTED_OFFSET = 4;
    static final int FOUND_OFFSET = 6;

    private static final Function OPEN = Function.inLibc("eventfd");
    private static final Function CLOSE = Function.inLibc("close");
    private static final Function PPOLL = Function.inLibc("ppoll");
    private static final Function READ = Function.inLibc("eventfd_read");
    private static final Function WRITE = Function.inLibc("eventfd_write");

    private final int bell;
    private final MemorySegment watches;
    private final MemorySegment timeout;
    private boolean closed;

    Alarm(int eventDescriptor, Arena arena) {
        bell = newBell();
        timeout = arena.allocate(JAVA_LONG, 2);
        watches = arena.allocate(2 * WATCH_BYTES, Long.BYTES);
        watches.set(JAVA_INT, 0, bell);
        watches.set(JAVA_SHORT, WANTED_OFFSET, POLLIN);
        watches.set(JAVA_INT, WATCH_BYTES, eventDescriptor);
        watches.set(JAVA_SHORT, WATCH_BYTES + WANTED_OFFSET, POLLIN);
    }

    /** UCX gives the same error for a peer that is out of reach and for a process that has no descriptor left. */
    static void requireSpareDescriptor() {
        CLOSE.call(newBell());
    }

    private static int newBell() {
        int descriptor = (int) OPEN.call(0, EFD_CLOEXEC | EFD_NONBLOCK);
        if (descriptor < 0) {
            throw new LimitExceededException("there is no file descriptor left for the ucx transport; see ulimit -n");
        }
        return descriptor;
    }

    void sleep(long timeoutNanos) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(timeoutNanos);
        timeout.setAtIndex(JAVA_LONG, 0, seconds);
        timeout.setAtIndex(JAVA_LONG, 1, timeoutNanos - TimeUnit.SECONDS.toNanos(seconds));
        int ready = (int) PPOLL.call(watches.address(), 2, timeout.address());
        if (ready > 0 && watches.get(JAVA_SHORT, FOUND_OFFSET) != 0) {
            READ.call(bell, timeout.address());
        }
    }

    /** Ends the current or the next sleep. The lock keeps it from writing to a descriptor that has been reused. */
    synchronized void ring() {
        if (!closed) {
            WRITE.call(bell, 1);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        CLOSE.call(bell);
    }
}

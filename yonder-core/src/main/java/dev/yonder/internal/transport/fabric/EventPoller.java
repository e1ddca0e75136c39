package dev.yonder.internal.transport.fabric;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.yonder.error.LimitExceededException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Puts the progress thread to sleep in {@code ppoll}, on the worker's event descriptor and on an eventfd that any
 * thread can signal. The library's own wake-up call would not do, because its signal is cleared only under the engine
 * lock.
 */
public final class EventPoller implements AutoCloseable {
    public static final int EFD_CLOEXEC = 0x80000;
    public static final int EFD_NONBLOCK = 0x800;
    public static final short POLLIN = 1;

    /** The size of a {@code struct pollfd}, and the offsets of its {@code events} and {@code revents}. */
    public static final int WATCH_BYTES = 8;

    public static final int WANTED_OFFSET = 4;
    public static final int FOUND_OFFSET = 6;

    /** A C function of up to three integers or pointers, whose further arguments are 0. The transport's module makes the call. */
    public interface Call {
        long call(long first, long second, long third);
    }

    private final Call open;
    private final Call close;
    private final Call ppoll;
    private final Call read;
    private final Call write;
    private final int bell;
    private final MemorySegment watches;
    private final MemorySegment timeout;
    private boolean closed;

    /** The kernel ignores an event descriptor that is negative. */
    EventPoller(Function<String, Call> libc, int eventDescriptor, Arena arena) {
        open = libc.apply("eventfd");
        close = libc.apply("close");
        ppoll = libc.apply("ppoll");
        read = libc.apply("eventfd_read");
        write = libc.apply("eventfd_write");
        bell = newBell();
        timeout = arena.allocate(JAVA_LONG, 2);
        watches = arena.allocate(2 * WATCH_BYTES, Long.BYTES);
        watches.set(JAVA_INT, 0, bell);
        watches.set(JAVA_SHORT, WANTED_OFFSET, POLLIN);
        watches.set(JAVA_INT, WATCH_BYTES, eventDescriptor);
        watches.set(JAVA_SHORT, WATCH_BYTES + WANTED_OFFSET, POLLIN);
    }

    /** Throws if no descriptor is free. A library reports that with the same error as an unreachable peer. */
    void requireSpareDescriptor() {
        close.call(newBell(), 0, 0);
    }

    private int newBell() {
        int descriptor = (int) open.call(0, EFD_CLOEXEC | EFD_NONBLOCK, 0);
        if (descriptor < 0) {
            throw new LimitExceededException("there is no file descriptor left for the network; see ulimit -n");
        }
        return descriptor;
    }

    void sleep(long timeoutNanos) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(timeoutNanos);
        timeout.setAtIndex(JAVA_LONG, 0, seconds);
        timeout.setAtIndex(JAVA_LONG, 1, timeoutNanos - TimeUnit.SECONDS.toNanos(seconds));
        int ready = (int) ppoll.call(watches.address(), 2, timeout.address());
        if (ready > 0 && watches.get(JAVA_SHORT, FOUND_OFFSET) != 0) {
            read.call(bell, timeout.address(), 0);
        }
    }

    /** Ends the current or the next sleep. The lock keeps it from writing to a descriptor that has been reused. */
    synchronized void ring() {
        if (!closed) {
            write.call(bell, 1, 0);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        close.call(bell, 0, 0);
    }
}

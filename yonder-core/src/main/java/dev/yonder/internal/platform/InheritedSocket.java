package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** A blocking socket that the parent process left open, which Java has no class for. */
public record InheritedSocket(int descriptor) {
    private static final int SHUT_RDWR = 2;
    private static final int MSG_PEEK = 0x2;
    private static final int MSG_DONTWAIT = 0x40;

    /**
     * Whether the descriptor is still a socket. A process between the launcher and this one may have closed it, and the
     * number may have been reused.
     */
    public boolean isOpen() {
        return KernelFiles.target(Path.of("/proc/self/fd/" + descriptor)).startsWith("socket:");
    }

    /** Whether the stream has ended, so that a read would return at once with nothing. */
    public boolean hasEnded() {
        try (Arena arena = Arena.ofConfined()) {
            return SystemCall.RECVFROM.call(descriptor, arena.allocate(1).address(), 1, MSG_PEEK | MSG_DONTWAIT) == 0;
        }
    }

    /** Waits for at least one byte, and returns how many were read, or -1 at the end. */
    public int read(byte[] into) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(into.length);
            int count = transfer(SystemCall.READ, buffer);
            MemorySegment.copy(buffer, JAVA_BYTE, 0, into, 0, count);
            return count == 0 ? -1 : count;
        }
    }

    public void write(byte[] bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rest = arena.allocateFrom(JAVA_BYTE, bytes);
            while (rest.byteSize() > 0) {
                rest = rest.asSlice(transfer(SystemCall.WRITE, rest));
            }
        }
    }

    /** Ends the stream and wakes its reader. The descriptor stays, so that a late write reaches no other file. */
    public void shutdown() {
        SystemCall.SHUTDOWN.callUnchecked(descriptor, SHUT_RDWR, 0, 0);
    }

    private int transfer(SystemCall call, MemorySegment buffer) throws IOException {
        long result;
        do {
            result = call.call(descriptor, buffer.address(), buffer.byteSize());
        } while (result == -Errno.INTERRUPTED);
        if (result < 0) {
            throw new IOException(call.describeFailure(result));
        }
        return (int) result;
    }
}

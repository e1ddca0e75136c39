package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Sends from and receives into arrays on a non-blocking socket. A channel takes only native memory, so it would cost each byte one
 * more copy at each end. These calls are <em>critical</em>: they never wait, and the collector moves no array during one.
 * For one thread at a time, which also keeps the channel from being closed during a call.
 */
public final class SocketCalls {
    private static final String CHANNEL_PACKAGE = "sun.nio.ch";
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int MSG_MORE = 0x8000;
    private static final int UNKNOWN = -1;

    private final SocketChannel channel;
    private final int[] state = new int[1];
    private int descriptor = UNKNOWN;

    private SocketCalls(SocketChannel channel) {
        this.channel = channel;
    }

    /** Gives null unless the JVM tells a channel's descriptor, as it does for the launcher's ranks. Links nothing yet. */
    public static @Nullable SocketCalls on(SocketChannel channel) {
        Module own = SocketCalls.class.getModule();
        boolean possible = Object.class.getModule().isExported(CHANNEL_PACKAGE, own)
                && own.isNativeAccessEnabled()
                && Linux.isKnownPlatform();
        return possible ? new SocketCalls(channel) : null;
    }

    /**
     * Gives the bytes that the socket took, which may be none.
     *
     * @param moreFollows whether the kernel should keep them for the packet of the next call
     */
    public int send(MemorySegment source, boolean moreFollows) throws IOException {
        return (int) Math.max(0, call(Downcall.SEND, source, MSG_NOSIGNAL | (moreFollows ? MSG_MORE : 0)));
    }

    /** Gives the bytes that have come, which may be none, or -1 at the end of the stream. The destination is not empty. */
    public int receive(MemorySegment destination) throws IOException {
        if (destination.isReadOnly()) {
            throw new IllegalArgumentException("the destination is read-only");
        }
        long bytes = call(Downcall.RECEIVE, destination, 0);
        return bytes == 0 ? -1 : (int) Math.max(0, bytes);
    }

    /** Gives -1 if the call would have to wait. */
    private long call(MemorySegment function, MemorySegment memory, int flags) throws IOException {
        int socket = descriptor();
        long result;
        try {
            result = (long) Downcall.TRANSFER.invokeExact(
                    function, MemorySegment.ofArray(state), socket, memory, memory.byteSize(), flags);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws nothing checked", e);
        }
        if (result < 0 && state[0] != Errno.WOULD_WAIT && state[0] != Errno.INTERRUPTED) {
            throw new SocketException(Errno.describe(state[0]));
        }
        return result;
    }

    private int descriptor() throws ClosedChannelException {
        // The number of a closed socket may by now be another file's.
        if (!channel.isOpen()) {
            throw new ClosedChannelException();
        }
        if (descriptor == UNKNOWN) {
            try {
                descriptor = (int) Class.forName(CHANNEL_PACKAGE + ".SelChImpl")
                        .getMethod("getFDVal")
                        .invoke(channel);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("this JDK does not tell a channel's descriptor", e);
            }
        }
        return descriptor;
    }

    /** Both functions have one shape, so they share the cost of linking. On Linux the captured state is just errno. */
    @SuppressWarnings("restricted")
    private static final class Downcall {
        static final MemorySegment SEND = Linker.nativeLinker().defaultLookup().findOrThrow("send");
        static final MemorySegment RECEIVE =
                Linker.nativeLinker().defaultLookup().findOrThrow("recv");
        static final MethodHandle TRANSFER = Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT),
                        Linker.Option.critical(true),
                        Linker.Option.captureCallState("errno"));
    }
}

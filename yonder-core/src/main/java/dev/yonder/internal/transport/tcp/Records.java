package dev.yonder.internal.transport.tcp;

import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The format of a connection after its handshake.
 *
 * <pre>
 * | length &gt; 0 | that many bytes of the stream | length &gt; 0 | ... | the code of an {@link Ending} | end of file
 * </pre>
 */
final class Records {
    static final ValueLayout.OfLong HEADER = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    static final int HEADER_BYTES = Long.BYTES;

    /** The most that one system call is given, since a {@code ByteBuffer} cannot span 2 GiB. */
    static final int LARGEST_CALL_BYTES = 1 << 30;

    private Records() {}
}

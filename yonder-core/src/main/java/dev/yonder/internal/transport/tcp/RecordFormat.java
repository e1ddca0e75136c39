package dev.yonder.internal.transport.tcp;

import java.nio.ByteOrder;

/**
 * The format of a connection after its handshake.
 *
 * <pre>
 * | length &gt; 0 | that many bytes of the stream | length &gt; 0 | ... | the code of an {@link CloseReason} | end of file
 * </pre>
 *
 * <p>In a record longer than {@link #SMALL_BYTES}, padding comes between the length and the bytes. On AMD's Zen 3 the
 * kernel's copy loop runs at a third of its speed if the target lies 1 to 31 bytes past the source, modulo a page. Large
 * buffers mostly start just past a page boundary, and so would their bytes in the socket's pages, behind a bare length.
 */
final class RecordFormat {
    static final int HEADER_BYTES = Long.BYTES;

    static final int PADDED_HEADER_BYTES = 256;

    /** The longest record with no padding. */
    static final int SMALL_BYTES = 8 << 10;

    /** From this size on, copying an array's bytes costs more than the further system call that avoids it. */
    static final int LEAST_UNCOPIED_BYTES = 32 << 10;

    /** In place of a length, under TLS: asks for enough {@link #FILLER} to complete any TLS record. */
    static final long FILL_REQUEST = -3;

    /** In place of a length: padding, which the reader skips. */
    static final long FILLER = -4;

    /** The most that one system call is given, since a {@code ByteBuffer} cannot span 2 GiB. */
    static final int LARGEST_CALL_BYTES = 1 << 30;

    private RecordFormat() {}

    /** Converts a header between this processor's byte order and the wire's. */
    static long littleEndian(long header) {
        return ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? header : Long.reverseBytes(header);
    }

    /** The room that a header takes with its padding. */
    static int headerBytes(long header) {
        return header > SMALL_BYTES ? PADDED_HEADER_BYTES : HEADER_BYTES;
    }
}

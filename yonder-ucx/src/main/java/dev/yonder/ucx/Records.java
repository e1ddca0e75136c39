package dev.yonder.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The format of what one UCX active message carries, in the host's byte order.
 *
 * <pre>
 * 0       8        12         16     20         24
 * | proof | sender | sequence | kind | reserved | bytes of the stream ...
 * </pre>
 *
 * <p>Where the bytes are sent from their own place, they are the message's data, and the first 24 are its header.
 */
final class Records {
    private static final int VERSION = 3;

    /** The start of every address, with the version of this format. */
    static final String SCHEME = "ucx" + VERSION + ":";

    static final int HEADER_BYTES = 24;

    /** Room for UCX's own headers, with which a record fits one of its buffers. */
    private static final int SPARE_BYTES = 256;

    /** The size of a receive buffer of UCX's tcp transport. */
    static final int RECEIVE_BYTES = 512 << 10;

    /** The bytes of a record that is sent from their own place. With headers, they just fill eight packets on loopback. */
    static final int IN_PLACE_BYTES = RECEIVE_BYTES - 2 * SPARE_BYTES;

    /** The first record in each direction. */
    static final int HELLO = 1;

    static final int DATA = 2;

    /** No more data follows. */
    static final int END = 3;

    /** The answer to an END: everything before it has arrived. */
    static final int END_SEEN = 4;

    /** The sender closes without having finished. A device would take many seconds to find that out. */
    static final int GONE = 5;

    /** The second record in each direction, after which data may follow. The lower rank sends it first. */
    static final int WIRED = 6;

    private static final int SENDER_OFFSET = 8;
    private static final int SEQUENCE_OFFSET = 12;
    private static final int KIND_OFFSET = 16;
    private static final String ALGORITHM = "HmacSHA256";

    private Records() {}

    /** A socket costs a system call for each record, whereas on a device UCX cuts them up and joins them by a copy. */
    static int mostStreamBytes(boolean rdma) {
        return (rdma ? Staging.LARGE_BYTES : Staging.HUGE_BYTES) - SPARE_BYTES;
    }

    static void writeHeader(long record, long proof, int sender, int sequence, int kind) {
        Native.MEMORY.set(JAVA_LONG_UNALIGNED, record, proof);
        Native.MEMORY.set(JAVA_INT_UNALIGNED, record + SENDER_OFFSET, sender);
        Native.MEMORY.set(JAVA_INT_UNALIGNED, record + SEQUENCE_OFFSET, sequence);
        Native.MEMORY.set(JAVA_INT_UNALIGNED, record + KIND_OFFSET, kind);
    }

    static long proof(long record) {
        return Native.MEMORY.get(JAVA_LONG_UNALIGNED, record);
    }

    static int sender(long record) {
        return Native.MEMORY.get(JAVA_INT_UNALIGNED, record + SENDER_OFFSET);
    }

    static int sequence(long record) {
        return Native.MEMORY.get(JAVA_INT_UNALIGNED, record + SEQUENCE_OFFSET);
    }

    static int kind(long record) {
        return Native.MEMORY.get(JAVA_INT_UNALIGNED, record + KIND_OFFSET);
    }

    /** What shows that a record between these ranks comes from someone who has the job's secret. */
    static long proof(byte[] secret, int sender, int receiver) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
            byte[] subject = ByteBuffer.allocate(2 * Integer.BYTES)
                    .putInt(sender)
                    .putInt(receiver)
                    .array();
            return ByteBuffer.wrap(mac.doFinal(subject)).getLong();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform must have " + ALGORITHM, e);
        }
    }
}

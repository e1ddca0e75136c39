package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.security.Encryption;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * What each end of a connection says first, in network byte order.
 *
 * <pre>
 *  0  magic, "YONDRTCP"
 *  8  version
 * 12  the speaker's rank
 * 16  the rank that it wants
 * 20  the port on which the speaker listens
 * 24  generation: the connections that the two ranks have had so far
 * 28  ending: 0, or how the dialer ends the stream of the current connection (see {@link CloseReason})
 * 30  {@link Encryption}
 * 32  nonce, 32 bytes
 * </pre>
 */
record Greeting(int from, int to, int port, int generation, int ending, Encryption encryption) {
    static final int BYTES = 64;
    static final long MAGIC = 0x594F4E4452544350L;
    static final int VERSION = 3;

    byte[] encode(byte[] nonce) {
        return ByteBuffer.allocate(BYTES)
                .putLong(MAGIC)
                .putInt(VERSION)
                .putInt(from)
                .putInt(to)
                .putInt(port)
                .putInt(generation)
                .putShort((short) ending)
                .putShort(encryption.code)
                .put(nonce)
                .array();
    }

    /** Says whether a connection with these greetings uses TLS, or throws if its ends disagree. */
    static boolean agreeOnTls(byte[] ours, byte[] theirs) throws ProtocolException {
        return decode(ours).encryption.agreeWith(decode(theirs).encryption);
    }

    static boolean hasMagic(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getLong() == MAGIC;
    }

    static Greeting decode(byte[] bytes) throws ProtocolException {
        if (!hasMagic(bytes)) {
            throw new ProtocolException("something other than Yonder answered");
        }
        ByteBuffer fields = ByteBuffer.wrap(bytes).position(Long.BYTES);
        int version = fields.getInt();
        if (version != VERSION) {
            throw new ProtocolException("it speaks version " + version + " of the TCP format and this rank version "
                    + VERSION + "; all ranks must run the same Yonder");
        }
        return new Greeting(
                fields.getInt(),
                fields.getInt(),
                fields.getInt(),
                fields.getInt(),
                fields.getShort(),
                Encryption.decode(fields.getShort()));
    }
}

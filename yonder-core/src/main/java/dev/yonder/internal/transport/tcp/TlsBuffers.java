package dev.yonder.internal.transport.tcp;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * The memory in which a lane's connections encrypt and decrypt. The cipher works on the heap, since the JDK's passes native
 * memory through arrays of 512 bytes. Sockets get native memory, or the JDK would copy all again after each partial write.
 * A receiver may write while a batch is being read, so the two directions share nothing.
 */
final class TlsBuffers {
    /** The most that one write encrypts or one read decrypts, which bounds their time under the engine lock. */
    static final int BATCH_BYTES = 128 << 10;

    /** Holds any one TLS record, or all the headers and tags of a batch. */
    private static final int SLACK_BYTES = 64 << 10;

    final ByteBuffer encrypting = ByteBuffer.allocate(SLACK_BYTES);
    final ByteBuffer arriving = ByteBuffer.allocateDirect(BATCH_BYTES);
    final ByteBuffer decrypting = ByteBuffer.allocate(BATCH_BYTES + SLACK_BYTES);
    private final ArrayDeque<ByteBuffer> batches = new ArrayDeque<>();

    /** Lends room for an encrypted batch. One is enough for a lane, and one more for each socket that is full. */
    ByteBuffer takeBatch() {
        return batches.isEmpty() ? ByteBuffer.allocateDirect(BATCH_BYTES + SLACK_BYTES) : batches.pop();
    }

    void giveBack(ByteBuffer batch) {
        batches.push(batch.clear());
    }
}

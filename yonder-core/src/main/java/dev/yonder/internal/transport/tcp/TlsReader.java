package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.security.TlsHandshake;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/** Decrypts a connection, a bounded batch at a time, and hands a {@link RecordReader} only what TLS has authenticated. */
final class TlsReader {
    private static final int HEADER_BYTES = 5;

    /** Every record of TLS 1.3 after the handshake starts so. The JDK does not check the last two bytes. */
    private static final int TYPE_AND_VERSION = 0x170303;

    static final int LONGEST_BODY_BYTES = (1 << 14) + 256;

    /** About a second. */
    private static final int PATIENT_INSPECTIONS = 10;

    private final ReadableByteChannel channel;
    private final SSLEngine engine;
    private final TlsLane lane;
    private final TlsBuffers buffers;
    private final RecordReader records;
    private final TlsWriter writer;

    /** The start of a TLS record whose rest has not arrived; at first, whatever came with the handshake. */
    private ByteBuffer held;

    private boolean holdsEarlyData;
    private long quietInspections;

    TlsReader(
            ReadableByteChannel channel,
            SSLEngine engine,
            ByteBuffer early,
            TlsLane lane,
            RecordReader records,
            TlsWriter writer) {
        this.channel = channel;
        this.engine = engine;
        this.lane = lane;
        buffers = lane.buffers;
        this.records = records;
        this.writer = writer;
        held = early;
        holdsEarlyData = early.hasRemaining();
    }

    /** Reads once, and gives the bytes read, or -1 at the end of the file. */
    int read() throws IOException {
        ByteBuffer arrived = buffers.arriving.clear();
        int bytes = holdsEarlyData ? held.remaining() : channel.read(arrived);
        if (bytes > 0) {
            lane.count(bytes);
            holdsEarlyData = false;
            quietInspections = 0;
            ByteBuffer encrypted =
                    buffers.decrypting.clear().put(held).put(arrived.flip()).flip();
            deliver(encrypted);
            if (encrypted.remaining() > held.capacity()) {
                held = ByteBuffer.allocate(HEADER_BYTES + LONGEST_BODY_BYTES);
            }
            held.clear().put(encrypted).flip();
        }
        return bytes;
    }

    /**
     * Asks the peer for filler if a partial record has stalled. TLS authenticates a record only once it is complete, so
     * one whose length was increased in transit would wait for ever. That looks the same as a sender paused in
     * mid-record, and only more bytes tell the two apart.
     */
    void inspect() {
        if (held.hasRemaining() && ++quietInspections == PATIENT_INSPECTIONS) {
            writer.oweFillRequest();
        }
        if (records.takeFillRequest()) {
            writer.oweFiller();
        }
    }

    private void deliver(ByteBuffer encrypted) throws IOException {
        ByteBuffer clear = records.buffer().clear();
        while (startsWithWholeRecord(encrypted)) {
            if (clear.remaining() < LONGEST_BODY_BYTES) {
                records.deliver(clear.position());
                clear.clear();
            }
            try {
                TlsHandshake.requireOpen(engine.unwrap(encrypted, clear));
            } catch (SSLException e) {
                throw altered(String.valueOf(e.getMessage()));
            }
        }
        records.deliver(clear.position());
    }

    private static boolean startsWithWholeRecord(ByteBuffer encrypted) throws SSLException {
        if (encrypted.remaining() < HEADER_BYTES) {
            return false;
        }
        int at = encrypted.position();
        int body = encrypted.getChar(at + 3);
        if (encrypted.getInt(at) >>> Byte.SIZE != TYPE_AND_VERSION || body > LONGEST_BODY_BYTES) {
            throw altered("a record has a bad header");
        }
        return encrypted.remaining() >= HEADER_BYTES + body;
    }

    private static SSLException altered(String finding) {
        return new SSLException("TLS found the data altered on the way: " + finding);
    }
}

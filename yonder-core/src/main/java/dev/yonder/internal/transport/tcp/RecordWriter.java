package dev.yonder.internal.transport.tcp;

import static dev.yonder.internal.transport.tcp.Records.HEADER;
import static dev.yonder.internal.transport.tcp.Records.HEADER_BYTES;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;

/**
 * Writes a stream as {@link Records}, with one system call per write. A record spans all that was on offer when it
 * began; what the socket did not take is made up by the next writes.
 */
final class RecordWriter {
    static final int STAGING_BYTES = 256 << 10;

    /** Up to here, copying behind the header is cheaper than the JDK's gathering write, which also allocates. */
    private static final int SMALL_BYTES = 8 << 10;

    private final GatheringByteChannel channel;
    private final Scratch staging;
    private long header;
    private int headerLeft;
    private long recordLeft;
    private boolean congested;

    RecordWriter(GatheringByteChannel channel, Scratch staging) {
        this.channel = channel;
        this.staging = staging;
    }

    boolean isBetweenRecords() {
        return recordLeft == 0;
    }

    /** Writes the first range and then the second, and gives the bytes taken from both. */
    long write(
            MemorySegment first,
            long firstOffset,
            long firstBytes,
            MemorySegment second,
            long secondOffset,
            long secondBytes)
            throws IOException {
        boolean begins = recordLeft == 0;
        long record = begins ? firstBytes + secondBytes : recordLeft;
        int headerBytes = begins ? HEADER_BYTES : headerLeft;
        if (begins) {
            header = record;
        }
        staging.memory().set(HEADER, 0, header);
        long fromFirst = Math.min(firstBytes, record);
        long fromSecond = Math.min(secondBytes, record - fromFirst);
        long written;
        if (fromFirst + fromSecond <= SMALL_BYTES) {
            MemorySegment.copy(first, firstOffset, staging.memory(), HEADER_BYTES, fromFirst);
            if (fromSecond > 0) {
                MemorySegment.copy(second, secondOffset, staging.memory(), HEADER_BYTES + fromFirst, fromSecond);
            }
            written = channel.write(
                    staging.range(HEADER_BYTES - headerBytes, HEADER_BYTES + (int) (fromFirst + fromSecond)));
        } else {
            written = gather(
                    headerBytes, first.asSlice(firstOffset, fromFirst), second.asSlice(secondOffset, fromSecond));
        }
        if (written == 0) {
            return 0;
        }
        long taken = Math.max(0, written - headerBytes);
        headerLeft = (int) Math.max(0, headerBytes - written);
        recordLeft = record - taken;
        return taken;
    }

    /** Writes an ending between two records, and says whether all of it is out. */
    boolean end(Ending ending) throws IOException {
        if (header != ending.code) {
            header = ending.code;
            headerLeft = HEADER_BYTES;
        }
        staging.memory().set(HEADER, 0, header);
        headerLeft -= channel.write(staging.range(HEADER_BYTES - headerLeft, HEADER_BYTES));
        return headerLeft == 0;
    }

    private long gather(int headerBytes, MemorySegment first, MemorySegment second) throws IOException {
        ByteBuffer last = second.isNative()
                ? second.asSlice(0, Math.min(second.byteSize(), Records.LARGEST_CALL_BYTES))
                        .asByteBuffer()
                : stage(second);
        ByteBuffer[] parts = {staging.range(HEADER_BYTES - headerBytes, HEADER_BYTES), first.asByteBuffer(), last};
        long written = channel.write(parts);
        congested = last.hasRemaining();
        return written;
    }

    /** Copies the start of a heap payload; only a little while the socket is full, since a refused copy is wasted. */
    private ByteBuffer stage(MemorySegment heap) {
        int bytes = (int) Math.min(heap.byteSize(), congested ? SMALL_BYTES : STAGING_BYTES - HEADER_BYTES);
        MemorySegment.copy(heap, 0, staging.memory(), HEADER_BYTES, bytes);
        return staging.buffer().clear().slice(HEADER_BYTES, bytes);
    }
}

package dev.yonder.internal.transport.tcp;

import static dev.yonder.internal.transport.tcp.Records.SMALL_BYTES;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;

/**
 * Writes a stream as {@link Records}, with one system call per write. A record spans all that was on offer when it
 * began; what the socket did not take is made up by the next writes.
 */
final class RecordWriter implements RecordOutput {
    /** Has room for 256 KiB of payload and the messages before it. */
    static final int STAGING_BYTES = 260 << 10;

    /** In the staging buffer a header ends here, and the bytes of a small write follow it. */
    private static final int BODY_OFFSET = Records.PADDED_HEADER_BYTES;

    /** Up to here, copying behind the header is cheaper than the JDK's gathering write, which also allocates. */
    private static final int LONGEST_COPIED_BYTES = 20 << 10;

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

    @Override
    public boolean isBetweenRecords() {
        return recordLeft == 0;
    }

    @Override
    public long write(
            MemorySegment first,
            long firstOffset,
            long firstBytes,
            MemorySegment second,
            long secondOffset,
            long secondBytes)
            throws IOException {
        boolean begins = recordLeft == 0;
        long record = begins ? firstBytes + secondBytes : recordLeft;
        int headerBytes = begins ? Records.headerBytes(record) : headerLeft;
        if (begins) {
            header = record;
        }
        stageHeader();
        long fromFirst = Math.min(firstBytes, record);
        long fromSecond = Math.min(secondBytes, record - fromFirst);
        long written;
        // A channel takes no heap memory. While the socket is full only a little is staged, as a refused copy is
        // wasted.
        boolean staged = fromSecond > 0 && !second.isNative() && fromFirst <= LONGEST_COPIED_BYTES;
        if (staged) {
            fromSecond = Math.min(fromSecond, congested ? SMALL_BYTES : STAGING_BYTES - BODY_OFFSET - fromFirst);
        }
        if (staged || fromFirst + fromSecond <= LONGEST_COPIED_BYTES) {
            staging.memory().copyFrom(BODY_OFFSET, first, firstOffset, fromFirst);
            if (fromSecond > 0) {
                staging.memory().copyFrom(BODY_OFFSET + fromFirst, second, secondOffset, fromSecond);
            }
            written = channel.write(
                    staging.range(BODY_OFFSET - headerBytes, BODY_OFFSET + (int) (fromFirst + fromSecond)));
        } else {
            fromSecond = second.isNative() ? Math.min(fromSecond, Records.LARGEST_CALL_BYTES) : 0;
            written = gather(
                    headerBytes,
                    first.asSlice(firstOffset, fromFirst),
                    fromSecond == 0 ? MemorySegment.NULL : second.asSlice(secondOffset, fromSecond));
        }
        congested = written < headerBytes + fromFirst + fromSecond;
        if (written == 0) {
            return 0;
        }
        long taken = Math.max(0, written - headerBytes);
        headerLeft = (int) Math.max(0, headerBytes - written);
        recordLeft = record - taken;
        return taken;
    }

    @Override
    public boolean end(Ending ending) throws IOException {
        if (header != ending.code) {
            header = ending.code;
            headerLeft = Records.headerBytes(header);
        }
        stageHeader();
        headerLeft -= channel.write(staging.range(BODY_OFFSET - headerLeft, BODY_OFFSET));
        return headerLeft == 0;
    }

    private long gather(int headerBytes, MemorySegment first, MemorySegment second) throws IOException {
        return channel.write(new ByteBuffer[] {
            staging.range(BODY_OFFSET - headerBytes, BODY_OFFSET), first.asByteBuffer(), second.asByteBuffer()
        });
    }

    private void stageHeader() {
        staging.memory().putLong(BODY_OFFSET - Records.headerBytes(header), Records.littleEndian(header));
    }
}

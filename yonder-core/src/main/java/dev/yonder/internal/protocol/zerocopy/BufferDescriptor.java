package dev.yonder.internal.protocol.zerocopy;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.channel.Frame;
import java.lang.foreign.MemorySegment;

/**
 * The descriptor of a registered buffer, which plays the part of an rkey. It holds no address and only the owner
 * resolves it, so a corrupt one cannot reach any memory.
 *
 * <pre>
 *  byte 0       4       8            16           24           32
 *       +-------+-------+------------+------------+------------+
 *       | owner | magic |   serial   | random key |   bytes    |
 *       +-------+-------+------------+------------+------------+
 * </pre>
 */
public record BufferDescriptor(int owner, long serial, long key, long bytes) {
    public static final int BYTES = 32;

    private static final int VERSION = 1;
    private static final int MAGIC = 0x597a6300 | VERSION;

    public static BufferDescriptor read(MemorySegment descriptor, int jobSize) {
        if (descriptor.byteSize() != BYTES) {
            throw new IllegalArgumentException("a descriptor has " + BYTES + " bytes, not " + descriptor.byteSize());
        }
        long[] words = descriptor.toArray(JAVA_LONG_UNALIGNED);
        int owner = Frame.low(words[0]);
        if (Frame.high(words[0]) != MAGIC || owner < 0 || owner >= jobSize || words[3] < 0) {
            throw new IllegalArgumentException("these bytes are not the descriptor of a buffer of this job");
        }
        return new BufferDescriptor(owner, words[1], words[2], words[3]);
    }

    public MemorySegment write() {
        return MemorySegment.ofArray(new long[] {Frame.pair(MAGIC, owner), serial, key, bytes});
    }
}

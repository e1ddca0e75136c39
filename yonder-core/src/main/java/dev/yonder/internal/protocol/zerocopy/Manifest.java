package dev.yonder.internal.protocol.zerocopy;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.internal.memory.Loan;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The active message that announces buffers: 64-bit words, and then the user's payload.
 *
 * <pre>
 *  +--------+-------------------+--------------+---------------------+---------+
 *  | serial | 1 for a broadcast | buffer count | each buffer's bytes | payload |
 *  +--------+-------------------+--------------+---------------------+---------+
 * </pre>
 */
record Manifest(long serial, boolean broadcast, List<Long> sizes, MemorySegment payload) {
    private static final int FIXED_WORDS = 3;

    static Manifest read(MemorySegment message) {
        long count = message.getAtIndex(JAVA_LONG, 2);
        MemorySegment sizes = message.asSlice(FIXED_WORDS * Long.BYTES, count * Long.BYTES);
        return new Manifest(
                message.getAtIndex(JAVA_LONG, 0),
                message.getAtIndex(JAVA_LONG, 1) != 0,
                sizes.elements(JAVA_LONG).map(size -> size.get(JAVA_LONG, 0)).toList(),
                message.asSlice((FIXED_WORDS + count) * Long.BYTES));
    }

    MemorySegment write() {
        long headBytes = (FIXED_WORDS + (long) sizes.size()) * Long.BYTES;
        MemorySegment message = Loan.onHeap(headBytes + payload.byteSize());
        message.setAtIndex(JAVA_LONG, 0, serial);
        message.setAtIndex(JAVA_LONG, 1, broadcast ? 1 : 0);
        message.setAtIndex(JAVA_LONG, 2, sizes.size());
        for (int i = 0; i < sizes.size(); i++) {
            message.setAtIndex(JAVA_LONG, FIXED_WORDS + (long) i, sizes.get(i));
        }
        message.asSlice(headBytes).copyFrom(payload);
        return message;
    }
}

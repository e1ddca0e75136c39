package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.yonder.data.DataType;
import java.lang.foreign.MemorySegment;

/** A value and its index, in the memory of any pair type. */
record Pair(int value, int index) {
    static MemorySegment repeated(DataType type, Pair pair, long bytes) {
        MemorySegment memory = ofArray(new long[(int) bytes / Long.BYTES]);
        for (long at = 0; at < bytes; at += type.bytes()) {
            switch (type) {
                case SHORT_INT -> memory.set(JAVA_SHORT, at, (short) pair.value);
                case INT_INT -> memory.set(JAVA_INT, at, pair.value);
                case LONG_INT -> memory.set(JAVA_LONG, at, pair.value);
                case FLOAT_INT -> memory.set(JAVA_FLOAT, at, (float) pair.value);
                default -> memory.set(JAVA_DOUBLE, at, pair.value);
            }
            memory.set(JAVA_INT, at + type.bytes() / 2, pair.index);
        }
        return memory;
    }

    static Pair in(MemorySegment memory, DataType type) {
        int value = switch (type) {
            case SHORT_INT -> memory.get(JAVA_SHORT, 0);
            case INT_INT -> memory.get(JAVA_INT, 0);
            case LONG_INT -> Math.toIntExact(memory.get(JAVA_LONG, 0));
            case FLOAT_INT -> (int) memory.get(JAVA_FLOAT, 0);
            default -> (int) memory.get(JAVA_DOUBLE, 0);
        };
        return new Pair(value, memory.get(JAVA_INT, type.bytes() / 2));
    }
}

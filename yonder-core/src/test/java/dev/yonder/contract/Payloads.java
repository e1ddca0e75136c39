package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Random;

/** Data whose every byte can be checked. */
public final class Payloads {
    private Payloads() {}

    public static MemorySegment random(long seed, int bytes) {
        byte[] data = new byte[bytes];
        new Random(seed).nextBytes(data);
        return MemorySegment.ofArray(data);
    }

    public static MemorySegment longs(long... values) {
        return MemorySegment.ofArray(values);
    }

    public static long longAt(MemorySegment data, long index) {
        return data.get(JAVA_LONG_UNALIGNED, index * Long.BYTES);
    }
}

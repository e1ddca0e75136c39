package dev.yonder.internal.transport.shm;

import java.lang.foreign.MemorySegment;

/** Memory for jcstress states. They are made by the million, so they use arrays, which need no freeing. */
final class StressMemory {
    /** Never stops the thread: {@link Doorbell#sleep} then tells at once whether a wake-up is there. */
    private static final Doorbell.Parking NO_PARKING = new Doorbell.Parking() {
        @Override
        public void park(long address, int expected, long timeoutNanos) {}

        @Override
        public void unpark(long address) {}
    };

    private StressMemory() {}

    static MemorySegment zeros(long bytes) {
        return MemorySegment.ofArray(new long[(int) bytes / Long.BYTES]);
    }

    static Doorbell doorbell() {
        return new Doorbell(zeros(Doorbell.BYTES), NO_PARKING);
    }
}

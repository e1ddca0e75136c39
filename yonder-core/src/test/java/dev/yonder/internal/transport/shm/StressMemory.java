package dev.yonder.internal.transport.shm;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory for jcstress states. They are made by the million, so they are cut from chunks that the collector frees. */
final class StressMemory {
    private static final long CHUNK_BYTES = 1 << 18;
    private static final ThreadLocal<MemorySegment> REST = ThreadLocal.withInitial(() -> MemorySegment.NULL);

    /** Never stops the thread: {@link Doorbell#sleep} then tells at once whether a wake-up is there. */
    private static final Doorbell.Parking NO_PARKING = new Doorbell.Parking() {
        @Override
        public void park(long address, int expected, long timeoutNanos) {}

        @Override
        public void unpark(long address) {}
    };

    private StressMemory() {}

    static MemorySegment zeros(long bytes) {
        MemorySegment rest = REST.get();
        if (rest.byteSize() < bytes) {
            rest = Arena.ofAuto().allocate(Math.max(bytes, CHUNK_BYTES), RingFormat.ALIGNMENT);
        }
        REST.set(rest.asSlice(bytes));
        return rest.asSlice(0, bytes);
    }

    static Doorbell doorbell() {
        return new Doorbell(zeros(Doorbell.BYTES), NO_PARKING);
    }
}

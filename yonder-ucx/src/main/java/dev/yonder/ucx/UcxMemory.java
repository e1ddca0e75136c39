package dev.yonder.ucx;

import dev.yonder.internal.transport.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Exposes and attaches memory on one lane. A key is the memory's address, in 8 bytes, and then UCX's packed key. */
final class UcxMemory implements RemoteMemory {
    private final Lane lane;

    UcxMemory(Lane lane) {
        this.lane = lane;
    }

    @Override
    public @Nullable Exposure expose(MemorySegment memory) {
        Registrations.Entry entry = lane.isClosing() ? null : lane.registrations.acquire(memory, memory.scope());
        if (entry == null) {
            return null;
        }
        byte[] packed = lane.context.key(entry.memoryHandle);
        byte[] key = ByteBuffer.allocate(Long.BYTES + packed.length)
                .putLong(memory.address())
                .put(packed)
                .array();
        return new Exposure() {
            @Override
            public byte[] key() {
                return key.clone();
            }

            @Override
            public void close() {
                entry.release();
            }
        };
    }

    @Override
    public boolean isEmulated() {
        return !lane.context.rdma;
    }

    @Override
    public Region attach(int rank, byte[] key) {
        return new UcxRegion(
                lane,
                lane.link(rank).transfers,
                ByteBuffer.wrap(key).getLong(),
                Arrays.copyOfRange(key, Long.BYTES, key.length));
    }
}

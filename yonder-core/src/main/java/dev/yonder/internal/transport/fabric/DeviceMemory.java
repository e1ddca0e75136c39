package dev.yonder.internal.transport.fabric;

import dev.yonder.internal.transport.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Exposes and attaches memory on one lane. A key is the memory's remote address, in 8 bytes, and then the library's packed key. */
final class DeviceMemory implements RemoteMemory {
    private final Lane lane;

    DeviceMemory(Lane lane) {
        this.lane = lane;
    }

    @Override
    public @Nullable Exposure expose(MemorySegment memory) {
        return expose(memory, memory.scope());
    }

    @Override
    public @Nullable Exposure exposeRevocably(MemorySegment memory) {
        return expose(memory, null);
    }

    private @Nullable Exposure expose(MemorySegment memory, MemorySegment.@Nullable Scope cachedFor) {
        RegistrationCache.Entry entry = lane.isClosing() ? null : lane.registrations.acquire(memory, cachedFor);
        if (entry == null) {
            return null;
        }
        byte[] packed = lane.worker.packKey(entry.memoryHandle);
        byte[] key = ByteBuffer.allocate(Long.BYTES + packed.length)
                .putLong(lane.worker.remoteAddress(entry.memoryHandle, memory.address()))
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
        return !lane.traits.rdma();
    }

    @Override
    public Region attach(int rank, byte[] key) {
        return new DeviceRegion(
                lane,
                lane.link(rank).transfers,
                ByteBuffer.wrap(key).getLong(),
                Arrays.copyOfRange(key, Long.BYTES, key.length));
    }
}

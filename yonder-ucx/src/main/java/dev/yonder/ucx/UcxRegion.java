package dev.yonder.ucx;

import dev.yonder.error.YonderException;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.transport.RemoteMemory;
import dev.yonder.internal.transport.RemoteMemory.Outcome;
import dev.yonder.ucx.Staging.Buffer;
import dev.yonder.ucx.Transfer.Kind;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A peer's exposed memory. Its key is unpacked on first use, since that needs an endpoint. */
final class UcxRegion implements RemoteMemory.Region {
    private final Lane lane;
    private final Transfers transfers;
    private final long address;
    private final byte[] packedKey;
    private long key;

    /** The transfers that are under way, and one for the caller until it closes. */
    private int users = 1;

    UcxRegion(Lane lane, Transfers transfers, long address, byte[] packedKey) {
        this.lane = lane;
        this.transfers = transfers;
        this.address = address;
        this.packedKey = packedKey;
    }

    @Override
    public boolean tryWrite(long offset, MemorySegment source, long sourceOffset, long bytes) {
        if (bytes == 0 || bytes > Transfer.MOST_STAGED_BYTES || !transfers.isClear()) {
            return false;
        }
        Buffer copy = lane.staging.take(bytes);
        try {
            MemorySegment.copy(source, sourceOffset, Native.MEMORY, copy.address(), bytes);
        } catch (RuntimeException e) {
            lane.staging.giveBack(copy);
            throw e;
        }
        next(Kind.PUT, null).putAtOnce(address + offset, copy, bytes);
        return true;
    }

    @Override
    public void write(long offset, Loan source, long sourceOffset, long bytes, Outcome outcome) {
        transfers.start(next(Kind.PUT, outcome).of(address + offset, source, sourceOffset, bytes));
    }

    @Override
    public void read(long offset, Loan into, long intoOffset, long bytes, Outcome outcome) {
        transfers.start(next(Kind.GET, outcome).of(address + offset, into, intoOffset, bytes));
    }

    @Override
    public void flush(Outcome outcome) {
        transfers.start(next(Kind.FLUSH, outcome));
    }

    private Transfer next(Kind kind, @Nullable Outcome outcome) {
        users++;
        return transfers.unused().begin(kind, this, outcome);
    }

    /** Gives the unpacked key; or 0, having failed the endpoint. */
    long key(Endpoint endpoint) {
        try {
            key = key != 0 ? key : lane.worker.unpackKey(endpoint.handle(), packedKey);
        } catch (YonderException e) {
            endpoint.fail("has memory that cannot be reached: " + e.getMessage());
        }
        return key;
    }

    @Override
    public void close() {
        if (--users == 0 && key != 0) {
            lane.worker.destroyKey(key);
            key = 0;
        }
    }
}

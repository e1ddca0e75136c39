package dev.yonder.internal.protocol.zerocopy;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.message.BlockPool;
import dev.yonder.internal.message.BlockPool.Block;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The memory that the runtime finds for one arriving message, until its handler has run. Thread-safe; takes no lock. */
final class Rooms {
    /** The pool keeps what it has grown to, so it is spared what is larger. */
    private static final long LARGEST_POOLED_BYTES = 64 << 20;

    private final BlockPool pool;
    private final Queue<Runnable> releases = new ConcurrentLinkedQueue<>();

    Rooms(BlockPool pool) {
        this.pool = pool;
    }

    /** Finds memory, or throws {@link LimitExceededException}. */
    MemorySegment take(long bytes) {
        if (bytes == 0) {
            return MemorySegment.NULL;
        }
        if (bytes > LARGEST_POOLED_BYTES) {
            return allocate(bytes);
        }
        try {
            Block block = pool.take(bytes);
            releases.add(block::giveBack);
            return block.memory();
        } catch (LimitExceededException poolIsFull) {
            return allocate(bytes);
        }
    }

    private MemorySegment allocate(long bytes) {
        try {
            Loan own = Loan.allocateNative(bytes);
            releases.add(own::recall);
            return own.memory();
        } catch (OutOfMemoryError e) {
            throw new LimitExceededException("there is no memory for an arriving buffer of " + bytes + " bytes");
        }
    }

    void free() {
        for (Runnable release = releases.poll(); release != null; release = releases.poll()) {
            release.run();
        }
    }
}

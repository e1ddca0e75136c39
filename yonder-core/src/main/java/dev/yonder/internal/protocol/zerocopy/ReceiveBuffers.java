package dev.yonder.internal.protocol.zerocopy;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.RevocableViews;
import dev.yonder.internal.protocol.rendezvous.BlockPool;
import dev.yonder.internal.protocol.rendezvous.BlockPool.Block;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The destinations that the runtime allocates for one arriving message, kept until its handler has run. Thread-safe.
 */
final class ReceiveBuffers {
    /** The pool never shrinks, so buffers above this size are allocated outside it. */
    private static final long LARGEST_POOLED_BYTES = 64 << 20;

    private final BlockPool pool;
    private final Queue<Block> blocks = new ConcurrentLinkedQueue<>();
    private final Queue<Loan> others = new ConcurrentLinkedQueue<>();
    private BufferViews.@Nullable Generation generation;

    ReceiveBuffers(BlockPool pool) {
        this.pool = pool;
    }

    /** Finds memory, or throws {@link LimitExceededException}. */
    MemorySegment take(long bytes) {
        if (bytes == 0) {
            return MemorySegment.NULL;
        }
        if (bytes > LARGEST_POOLED_BYTES || !RevocableViews.arePossible()) {
            return allocate(bytes);
        }
        try {
            Block block = pool.take(bytes);
            blocks.add(block);
            return block.memory();
        } catch (LimitExceededException poolIsFull) {
            return allocate(bytes);
        }
    }

    private MemorySegment allocate(long bytes) {
        try {
            Loan own = Loan.allocateNative(bytes);
            others.add(own);
            return own.memory();
        } catch (OutOfMemoryError e) {
            throw new LimitExceededException("there is no memory for an arriving buffer of " + bytes + " bytes");
        }
    }

    /** Whether a segment is one of these buffers. */
    boolean has(MemorySegment memory) {
        return blocks.stream().anyMatch(block -> block.memory().equals(memory))
                || others.stream().anyMatch(loan -> loan.memory().equals(memory));
    }

    /**
     * Gives the handler's view of a buffer, which is invalidated before the pool reuses the block. Under the engine
     * lock.
     */
    MemorySegment show(MemorySegment room, BufferViews views) {
        if (blocks.isEmpty()) {
            return room;
        }
        if (generation == null) {
            generation = views.join(blocks.stream()
                    .mapToLong(block -> block.memory().byteSize())
                    .sum());
        }
        return blocks.stream().anyMatch(block -> block.memory().equals(room)) ? generation.view(room) : room;
    }

    /** Frees all the buffers. Under the engine lock. */
    void free() {
        if (generation != null) {
            generation.leave();
        }
        for (Block block = blocks.poll(); block != null; block = blocks.poll()) {
            if (generation == null) {
                block.giveBack();
            } else {
                generation.retire(block);
            }
        }
        for (Loan loan = others.poll(); loan != null; loan = others.poll()) {
            loan.recall();
        }
    }
}

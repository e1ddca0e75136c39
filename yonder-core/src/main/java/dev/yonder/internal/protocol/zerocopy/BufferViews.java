package dev.yonder.internal.protocol.zerocopy;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.RevocableViews;
import dev.yonder.internal.protocol.rendezvous.BlockPool.Block;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stops the segment of a closed pool buffer from reaching the block's next user. The program sees pool memory only
 * through a view, and a block is reused only after the view's arena is closed. Closing a shared arena stops every
 * thread, so buffers that are made at about the same time share one arena, called a generation. Their blocks are reused
 * once the last of them is closed. Guarded by the engine lock.
 */
final class BufferViews {
    private static final long MOST_WAITING_BYTES = 4 << 20;
    private static final int MOST_BUFFERS = 256;

    /** While more bytes than this wait for reuse, each new buffer gets a generation of its own. */
    private final long mostWaitingBytes;

    /** The generations whose arena could not be closed yet, because a channel or a downcall was using it. */
    private final List<Generation> inUse = new ArrayList<>();

    private @Nullable Generation current;
    private long waitingBytes;

    BufferViews(Engine engine) {
        mostWaitingBytes = Math.min(MOST_WAITING_BYTES, engine.settings().number(Setting.BUFFER_POOL_BYTES) / 8);
        engine.onInspection(this::tidy);
    }

    /** Adds a buffer to the current generation, when the program first asks for its memory. */
    Generation join(long bytes) {
        Generation generation = current != null ? current : new Generation();
        generation.open++;
        generation.bytes += bytes;
        boolean full = ++generation.buffers == MOST_BUFFERS || waitingBytes + generation.bytes > mostWaitingBytes;
        current = full ? null : generation;
        return generation;
    }

    /** Ends the current generation, and frees the blocks of generations whose buffers are all closed. */
    void tidy() {
        Generation last = current;
        current = null;
        if (last != null) {
            last.endIfUnused();
        }
        inUse.removeIf(Generation::tryToEnd);
    }

    final class Generation {
        private final RevocableViews views = new RevocableViews();
        private final List<Block> waiting = new ArrayList<>();
        private int buffers;
        private int viewed;
        private int open;
        private long bytes;
        private boolean ended;

        MemorySegment view(MemorySegment memory) {
            return views.of(viewed++, memory);
        }

        /** Notes that one of its buffers is closed. */
        void leave() {
            open--;
            endIfUnused();
        }

        /** Gives back the block of a closed buffer, now or when no view reaches it. */
        void retire(Block block) {
            if (ended) {
                block.giveBack();
            } else {
                waiting.add(block);
                waitingBytes += block.memory().byteSize();
            }
        }

        @SuppressWarnings("ReferenceEquality") // A generation is its identity.
        private void endIfUnused() {
            if (open == 0 && current != this && !tryToEnd()) {
                inUse.add(this);
            }
        }

        private boolean tryToEnd() {
            ended = views.tryRevoke();
            if (ended) {
                for (Block block : waiting) {
                    waitingBytes -= block.memory().byteSize();
                    block.giveBack();
                }
                waiting.clear();
            }
            return ended;
        }
    }
}

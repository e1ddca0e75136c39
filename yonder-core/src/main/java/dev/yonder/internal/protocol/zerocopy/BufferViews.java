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
 * Keeps the segment of a closed pool buffer from reaching the next buffer. A program sees pool memory through a view, and a
 * block is used again only once the view's arena is closed. Closing stops every thread, so buffers that are made at about the
 * same time share one arena, and their blocks wait for the last of them. Guarded by the engine lock.
 */
final class BufferViews {
    private static final long MOST_WAITING_BYTES = 4 << 20;
    private static final int MOST_BUFFERS = 256;

    /** While more than this waits, each new buffer is a generation of its own. */
    private final long mostWaitingBytes;

    /** The generations whose arena a channel or a downcall was using when they ended. */
    private final List<Generation> inUse = new ArrayList<>();

    private @Nullable Generation current;
    private long waitingBytes;

    BufferViews(Engine engine) {
        mostWaitingBytes = Math.min(MOST_WAITING_BYTES, engine.settings().number(Setting.BUFFER_POOL_BYTES) / 8);
        engine.onInspection(this::tidy);
    }

    /** The generation of a buffer whose memory the program asks for. */
    Generation join(long bytes) {
        Generation generation = current != null ? current : new Generation();
        generation.open++;
        generation.bytes += bytes;
        boolean full = ++generation.buffers == MOST_BUFFERS || waitingBytes + generation.bytes > mostWaitingBytes;
        current = full ? null : generation;
        return generation;
    }

    /** Frees the blocks that wait for no open buffer. */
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

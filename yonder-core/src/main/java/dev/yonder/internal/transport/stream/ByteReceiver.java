package dev.yonder.internal.transport.stream;

import dev.yonder.internal.memory.RawMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Takes the incoming stream of one peer, cut anywhere. It always takes everything and never throws. During a call it may
 * open streams, write to any stream and abandon any stream, but it does not poll.
 */
public interface ByteReceiver {
    /** Takes the next bytes, from memory that is valid during the call only. */
    void receive(RawMemory bytes, long offset, long length);

    /**
     * The memory, of any kind, in which the next bytes of the stream belong, if they are the rest of a large payload. A
     * transport that can read straight into it does so, and calls {@link #placed}. If that read throws because the
     * memory's arena was closed, it calls {@link #receive} instead.
     */
    @Nullable
    MemorySegment placement();

    /** Reports that the first bytes of the last {@link #placement} have been filled. */
    void placed(long bytes);
}

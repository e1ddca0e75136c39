package dev.yonder.internal.channel;

import dev.yonder.internal.memory.LentToThread;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.MemorySegment.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The thread that runs a rank's handlers. A class of its own makes the test for "in a handler" one comparison. */
public final class HandlerThread extends Thread implements LentToThread {
    private @Nullable Scope payloadScope;
    private List<MemorySegment> buffers = List.of();

    public HandlerThread(int rank, Runnable body) {
        super(body, "yonder-handlers-" + rank);
        setDaemon(true);
    }

    public static boolean isCurrent() {
        return Thread.currentThread() instanceof HandlerThread;
    }

    /** Records the scope of the payload segments that handlers are given now. */
    public void showPayloadsIn(@Nullable Scope scope) {
        payloadScope = scope;
    }

    /** Records the buffers that the running handler is given, which become invalid when it returns. */
    public void showBuffers(List<MemorySegment> shown) {
        buffers = shown;
    }

    @Override
    public boolean endsWithCall(MemorySegment memory) {
        for (int i = 0; i < buffers.size(); i++) {
            if (buffers.get(i).asOverlappingSlice(memory).isPresent()) {
                return true;
            }
        }
        return memory.scope().equals(payloadScope);
    }

    /** Refuses a call that could wait, whether or not it would on this transport. */
    public static void refuse(String call) {
        if (isCurrent()) {
            throw refusal(call);
        }
    }

    private static IllegalStateException refusal(String call) {
        return new IllegalStateException(
                call + " could wait, so a handler may not call it; hand the work to another thread");
    }
}

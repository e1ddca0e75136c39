package dev.yonder.internal.channel;

import dev.yonder.internal.memory.Loan;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.MemorySegment.Scope;
import org.jspecify.annotations.Nullable;

/** The thread that runs a rank's handlers. A class of its own makes the test for "in a handler" one comparison. */
public final class HandlerThread extends Thread {
    private @Nullable Scope payloadScope;

    public HandlerThread(int rank, Runnable body) {
        super(body, "yonder-handlers-" + rank);
        setDaemon(true);
    }

    public static boolean isCurrent() {
        return Thread.currentThread() instanceof HandlerThread;
    }

    /** Notes the scope of the payloads that handlers see now. */
    public void showPayloadsIn(@Nullable Scope scope) {
        payloadScope = scope;
    }

    /** Gives memory that a call may borrow: the same, or a copy if it is a handler's payload, which ends with the handler. */
    public static MemorySegment borrowable(MemorySegment memory) {
        if (Thread.currentThread() instanceof HandlerThread thread
                && memory.scope().equals(thread.payloadScope)) {
            return Loan.onHeap(memory.byteSize()).copyFrom(memory);
        }
        Loan.checkBorrowable(memory);
        return memory;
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

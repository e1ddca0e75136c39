package dev.yonder.mpi.file;

import dev.yonder.Request;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import org.jspecify.annotations.Nullable;

/** A transfer that is under way, as the work behind a request. */
final class FileOperation implements Operation {
    private final Task task;
    private final Transfer transfer;
    private final Payload payload;
    private @Nullable Outcome outcome;

    FileOperation(Task task, Transfer transfer, Payload payload) {
        this.task = task;
        this.transfer = transfer;
        this.payload = payload;
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public boolean test() {
        if (!task.isOver()) {
            // A program that tests in a loop may hold the core that the file's thread needs.
            Thread.yield();
        }
        return task.isOver();
    }

    @Override
    public @Nullable Request<?> blocker() {
        return task.isOver() ? null : task.notice();
    }

    @Override
    public Outcome finish() {
        if (outcome == null) {
            outcome = transfer.outcome(payload, task.await());
        }
        return outcome;
    }

    /** As in Open MPI, the transfer goes on, and its status says that it was not cancelled. */
    @Override
    public void cancel() {}

    @Override
    public void abandon(Runnable afterwards) {
        afterwards.run();
    }
}

package dev.yonder.mpi.request;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of a program's request: active, inactive, or null. A persistent one can be started again and again. */
public final class Handle {
    public static final Handle NULL = new Handle(new Context());

    private final Context context;
    /** The standard lets one thread at a time complete a request. Another may only cancel it. */
    private @Nullable Operation active;

    private @Nullable Supplier<Operation> starter;

    private Handle(Context context) {
        this.context = context;
    }

    public static Handle of(Context context, Operation operation) {
        Handle handle = new Handle(context);
        handle.activate(operation);
        return handle;
    }

    public static Handle persistent(Context context, Supplier<Operation> starter) {
        Handle handle = new Handle(context);
        handle.starter = starter;
        context.retain();
        return handle;
    }

    /** Gives the context whose error mode applies. */
    public Context context() {
        return context;
    }

    @Nullable
    Operation active() {
        return active;
    }

    private void activate(Operation operation) {
        context.retain();
        active = operation;
    }

    /** As in Open MPI, a call that has not been completed goes on beside the new one, with nobody waiting for it. */
    public void start() {
        abandon();
        activate(Checks.present(starter, ErrorClass.REQUEST, "the request was freed")
                .get());
    }

    public boolean isOver() {
        Operation operation = active;
        return operation == null || operation.test();
    }

    /** Waits, and leaves the request active. */
    public Outcome outcome() {
        Operation operation = active;
        return operation == null ? Outcome.EMPTY : operation.finish();
    }

    /** Waits, and leaves the request inactive however it ends. */
    public Outcome complete() {
        Operation operation = active;
        if (operation == null) {
            return Outcome.EMPTY;
        }
        try {
            return operation.finish();
        } finally {
            active = null;
            context.release();
        }
    }

    public void cancel() {
        Operation operation = active;
        if (operation != null) {
            operation.cancel();
        }
    }

    /** Makes the request null. A send or a receive goes on. */
    public void free() {
        abandon();
        if (starter != null) {
            starter = null;
            context.release();
        }
    }

    private void abandon() {
        Operation operation = active;
        if (operation != null) {
            operation.abandon(context::release);
            active = null;
        }
    }

    public boolean isNull() {
        return active == null && starter == null;
    }
}

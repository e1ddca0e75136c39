package dev.yonder.mpi.request;

import dev.yonder.Request;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Ranks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The waits and tests on an array of requests, for one call. */
public final class Requests {
    /** The outcome of the request at an index, or of none if that is {@link Ranks#UNDEFINED}. */
    public record Completed(int index, Outcome outcome) {}

    private static final Completed NONE = new Completed(Ranks.UNDEFINED, Outcome.EMPTY);

    private final Handle[] handles;
    private Handle culprit = Handle.NULL;

    /** Takes a dialect's requests, among which a Java null counts as a null request. */
    public <R> Requests(@Nullable R[] requests, Function<R, Handle> handleOf) {
        handles = new Handle[requests.length];
        for (int index = 0; index < handles.length; index++) {
            R request = requests[index];
            handles[index] = request == null ? Handle.NULL : handleOf.apply(request);
        }
    }

    /** Gives the context whose error mode applies to the failure that a call has thrown. */
    public Context culprit() {
        return culprit.context();
    }

    private Handle at(int index) {
        culprit = handles[index];
        return culprit;
    }

    private int firstActive() {
        for (int index = 0; index < handles.length; index++) {
            if (handles[index].active() != null) {
                return index;
            }
        }
        return -1;
    }

    /** Polls once for all the requests, and gives the first that is over. */
    private int pollForOne() {
        for (int index = 0; index < handles.length; index++) {
            if (isBlocked(index)) {
                var _ = at(index).isOver();
                break;
            }
        }
        return nextOver(0);
    }

    private int nextOver(int from) {
        for (int index = from; index < handles.length; index++) {
            if (handles[index].active() != null
                    && !isBlocked(index)
                    && at(index).isOver()) {
                return index;
            }
        }
        return -1;
    }

    private boolean isBlocked(int index) {
        Operation operation = at(index).active();
        Request<?> blocker = operation == null ? null : operation.blocker();
        return blocker != null && !blocker.isDone();
    }

    /** Gives the index of an active request that is over or, if none ever can be, of one whose wait will say why. */
    private int awaitOne() {
        int over;
        while ((over = nextOver(0)) < 0) {
            List<Request<?>> blockers = new ArrayList<>();
            for (int index = 0; index < handles.length; index++) {
                Operation operation = at(index).active();
                Request<?> blocker = operation == null ? null : operation.blocker();
                if (blocker != null) {
                    blockers.add(blocker);
                } else if (operation != null && at(index).isOver()) {
                    return index;
                }
            }
            if (blockers.isEmpty()) {
                return firstActive();
            }
            at(firstActive());
            Request.awaitAny(blockers);
        }
        return over;
    }

    public Completed waitAny() {
        int index = awaitOne();
        return index < 0 ? NONE : new Completed(index, at(index).complete());
    }

    public @Nullable Completed testAny() {
        int index = pollForOne();
        if (index >= 0) {
            return new Completed(index, at(index).complete());
        }
        return firstActive() < 0 ? NONE : null;
    }

    public Completed[] waitAll() {
        return complete(handles.length, IntUnaryOperator.identity());
    }

    public Completed @Nullable [] testAll() {
        for (int index = 0; index < handles.length; index++) {
            if (!at(index).isOver()) {
                return null;
            }
        }
        return waitAll();
    }

    /** Completes the active requests that are over, or gives null if none is active. */
    public Completed @Nullable [] some(boolean waits) {
        if (firstActive() < 0) {
            return null;
        }
        List<Integer> over = new ArrayList<>();
        for (int index = waits ? awaitOne() : pollForOne(); index >= 0; index = nextOver(index + 1)) {
            over.add(index);
        }
        return complete(over.size(), over::get);
    }

    private Completed[] complete(int count, IntUnaryOperator indexes) {
        Completed[] completed = new Completed[count];
        RuntimeException failure = null;
        int failed = -1;
        for (int i = 0; i < count; i++) {
            int index = indexes.applyAsInt(i);
            try {
                completed[i] = new Completed(index, handles[index].complete());
            } catch (RuntimeException e) {
                failed = failure == null ? index : failed;
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            culprit = handles[failed];
            throw new Misuse(
                    ErrorClass.IN_STATUS, "request " + failed + " failed: " + failure.getMessage(), Misuse.of(failure));
        }
        return completed;
    }
}

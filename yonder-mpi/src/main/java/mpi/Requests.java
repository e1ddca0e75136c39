package mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The waits and tests on an array of requests, in which a Java null counts as a null request. */
final class Requests {
    private final @Nullable Request[] requests;

    Requests(Request[] requests) {
        this.requests = requests;
    }

    private Request at(int index) {
        Request request = requests[index];
        return request == null ? MPI.REQUEST_NULL : request;
    }

    private int firstActive() {
        return IntStream.range(0, requests.length)
                .filter(index -> at(index).active() != null)
                .findFirst()
                .orElse(-1);
    }

    private int nextOver(int from) throws MPIException {
        for (int index = from; index < requests.length; index++) {
            if (at(index).active() != null && at(index).isOver()) {
                return index;
            }
        }
        return -1;
    }

    /** Gives the index of an active request that is over or, if none ever can be, of one whose wait will say why. */
    private int awaitOne() throws MPIException {
        int over;
        while ((over = nextOver(0)) < 0) {
            List<dev.yonder.Request<?>> blockers = new ArrayList<>();
            for (int index = 0; index < requests.length; index++) {
                Operation operation = at(index).active();
                dev.yonder.Request<?> blocker = operation == null ? null : operation.blocker();
                if (blocker != null) {
                    blockers.add(blocker);
                } else if (operation != null && at(index).isOver()) {
                    return index;
                }
            }
            if (blockers.isEmpty()) {
                return firstActive();
            }
            at(firstActive()).context().run(() -> dev.yonder.Request.awaitAny(blockers));
        }
        return over;
    }

    Status waitAny() throws MPIException {
        int index = awaitOne();
        return index < 0
                ? Status.empty().at(MPI.UNDEFINED)
                : at(index).waitStatus().at(index);
    }

    @Nullable
    Status testAny() throws MPIException {
        int index = nextOver(0);
        if (index >= 0) {
            return at(index).waitStatus().at(index);
        }
        return firstActive() < 0 ? waitAny() : null;
    }

    Status[] waitAll() throws MPIException {
        return complete(requests.length, IntUnaryOperator.identity());
    }

    Status @Nullable [] testAll() throws MPIException {
        for (int index = 0; index < requests.length; index++) {
            if (!at(index).isOver()) {
                return null;
            }
        }
        return waitAll();
    }

    Status @Nullable [] some(boolean waits) throws MPIException {
        if (firstActive() < 0) {
            return null;
        }
        List<Integer> over = new ArrayList<>();
        for (int index = waits ? awaitOne() : nextOver(0); index >= 0; index = nextOver(index + 1)) {
            over.add(index);
        }
        return complete(over.size(), over::get);
    }

    private Status[] complete(int count, IntUnaryOperator indexes) throws MPIException {
        Status[] statuses = new Status[count];
        RuntimeException failure = null;
        int failed = -1;
        for (int i = 0; i < count; i++) {
            int index = indexes.applyAsInt(i);
            try {
                statuses[i] = at(index).complete().at(index);
            } catch (RuntimeException e) {
                failed = failure == null ? index : failed;
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            MPIException cause = Misuse.explain(failure);
            throw at(failed)
                    .context()
                    .raise(new Misuse(
                            MPI.ERR_IN_STATUS, "request " + failed + " failed: " + cause.getMessage(), cause));
        }
        return statuses;
    }
}

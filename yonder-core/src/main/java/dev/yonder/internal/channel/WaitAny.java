package dev.yonder.internal.channel;

import java.util.ArrayList;
import java.util.List;

/**
 * A wait for the first of several operations to end, as in {@code MPI_Waitany}. The thread waits in the engine of the
 * first operation. After an admission, others may belong to another job's engine, whose progress threads drive them and
 * wake the waiter.
 */
public final class WaitAny implements Wait {
    private final List<Engine> engines;
    private final List<Completion<?>> operations;
    private final Engine home;

    /** The lists have one entry for each operation. */
    public WaitAny(List<Engine> engines, List<Completion<?>> operations) {
        this.engines = engines;
        this.operations = operations;
        this.home = engines.getFirst();
    }

    /** Waits with no lock, and throws if the time runs out or one of the jobs ends. */
    public void await(long timeoutNanos) {
        List<Runnable> undoings = new ArrayList<>();
        try {
            for (int i = 1; i < engines.size(); i++) {
                if (!engines.get(i).equals(home)) {
                    undoings.add(listen(engines.get(i), operations.get(i)));
                }
            }
            if (!home.waiting().await(this, timeoutNanos)) {
                throw home.waiting().timedOut(this, timeoutNanos);
            }
        } finally {
            undoings.forEach(Runnable::run);
        }
        if (!hasEndedAny()) {
            engines.forEach(Engine::checkRunning);
        }
    }

    private Runnable listen(Engine other, Completion<?> operation) {
        Completion.Listener alarm = new Completion.Listener() {
            @Override
            void run() {
                // Unlocking the home engine wakes the waiter. Do that on another thread: taking one engine's lock while
                // holding another's could deadlock.
                Thread.startVirtualThread(() -> home.run(() -> {}));
            }
        };
        other.run(() -> {
            operation.listen(alarm);
            other.summonProgress();
        });
        return () -> other.run(() -> operation.forget(alarm));
    }

    private boolean hasEndedAny() {
        for (int i = 0; i < operations.size(); i++) {
            if (operations.get(i).isOver()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean isOver() {
        for (int i = 0; i < operations.size(); i++) {
            if (operations.get(i).isOver() || !engines.get(i).isRunning()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String describe() {
        return "any of " + operations.size() + " requests, the first being "
                + operations.getFirst().describe();
    }
}

package dev.yonder.internal.channel;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * An operation that ends once, with a result or a failure. It is ended under the engine lock, and can be read without.
 *
 * @param <T> the result, or {@code @Nullable Void}
 */
public abstract class Completion<T extends @Nullable Object> implements Wait {
    /** In a cold JVM a field updater is one plain call, whereas a variable handle is a chain of calls. */
    @SuppressWarnings("rawtypes")
    private static final AtomicIntegerFieldUpdater<Completion> OVER =
            AtomicIntegerFieldUpdater.newUpdater(Completion.class, "over");

    private volatile int over;
    private @Nullable RuntimeException failure;
    private @Nullable Listener listeners;

    @Override
    public final boolean isOver() {
        return over != 0;
    }

    /** The result of an operation that has succeeded. Called with no lock, by any thread, maybe more than once. */
    public abstract T result();

    /** Tries to cancel. If that works, the operation has had no effect and the caller must end it. Under the lock. */
    public boolean cancel() {
        return false;
    }

    /** Completes the operation successfully, unless it has ended already. */
    public final void succeed() {
        if (isOver()) {
            return;
        }
        // Partner of the load in isOver: it publishes the result and the failure.
        OVER.lazySet(this, 1);
        if (listeners != null) {
            tellListeners();
        }
    }

    /** Fails the operation, unless it has ended already. */
    public final void fail(RuntimeException cause) {
        if (!isOver()) {
            failure = cause;
            succeed();
        }
    }

    /** Fails the operation with a cause, or completes it successfully if the cause is null. */
    public final void end(@Nullable RuntimeException cause) {
        if (cause == null) {
            succeed();
        } else {
            fail(cause);
        }
    }

    /** Why an operation that is over failed, or null. */
    public final @Nullable RuntimeException failure() {
        return failure;
    }

    /**
     * Throws the failure of a finished operation, with the caller's stack trace in place of that of the thread that
     * failed it.
     */
    public final void checkSucceeded() {
        if (failure != null) {
            failure.fillInStackTrace();
            throw failure;
        }
    }

    /** Runs an action under the engine lock when the operation ends, or now if it has. Called under the lock. */
    public final void whenOver(Runnable action) {
        if (isOver()) {
            action.run();
        } else {
            listen(new Listener() {
                @Override
                void run() {
                    action.run();
                }
            });
        }
    }

    /** Makes an operation that is over, and that no thread reads any more, ready for another use. Under the lock. */
    protected final void reset() {
        failure = null;
        OVER.lazySet(this, 0);
    }

    final void listen(Listener listener) {
        listener.nextListener = listeners;
        listeners = listener;
    }

    @SuppressWarnings("ReferenceEquality") // Listeners are the nodes of a list.
    final void forget(Listener listener) {
        if (listeners == listener) {
            listeners = listener.nextListener;
            return;
        }
        for (Listener before = listeners; before != null; before = before.nextListener) {
            if (before.nextListener == listener) {
                before.nextListener = listener.nextListener;
                return;
            }
        }
    }

    private void tellListeners() {
        Listener next = listeners;
        listeners = null;
        while (next != null) {
            Listener listener = next;
            next = listener.nextListener;
            listener.run();
        }
    }

    abstract static class Listener {
        private @Nullable Listener nextListener;

        abstract void run();
    }

    /** An operation with no result. */
    public abstract static class Plain extends Completion<@Nullable Void> {
        @Override
        public final @Nullable Void result() {
            return null;
        }
    }
}

package dev.yonder.internal.channel;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * An operation that ends once, with a result or a failure. It is ended under the engine lock, and can be read without.
 *
 * @param <T> the result, or {@code @Nullable Void}
 */
public abstract class Completion<T extends @Nullable Object> implements Wait {
    /** A field updater is a plain call in a cold JVM, where a variable handle is a chain of them. */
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

    /** Tries to take the operation back. If that works it has had no effect, and the caller ends it. Under the lock. */
    public boolean cancel() {
        return false;
    }

    /** Ends the operation well, unless it has ended. */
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

    /** Ends the operation badly, unless it has ended. */
    public final void fail(RuntimeException cause) {
        if (!isOver()) {
            failure = cause;
            succeed();
        }
    }

    /** Ends the operation, well if there is no cause, unless it has ended. */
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

    /** Throws the failure of an operation that is over, with the caller's stack in place of the finder's. */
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

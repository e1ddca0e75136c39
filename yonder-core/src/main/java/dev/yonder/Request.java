package dev.yonder;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.WaitAny;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.protocol.tagged.Envelope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An operation that is under way. It goes on whether or not anybody awaits it, and borrows its buffers until it is over:
 * leave a source unchanged and a destination untouched until then. Any thread may use a request, any number of times.
 *
 * <p>A timeout or an interrupt ends only the wait; the operation goes on, and keeps its buffers.
 *
 * @param <T> the result, or {@code Void}
 */
public final class Request<T extends @Nullable Object> {
    private static final Request<@Nullable Void> DONE = new Request<>(null, null, () -> null);

    private final @Nullable Engine engine;
    private final @Nullable Completion<?> operation;
    private final Supplier<T> result;

    private Request(@Nullable Engine engine, @Nullable Completion<?> operation, Supplier<T> result) {
        this.engine = engine;
        this.operation = operation;
        this.result = result;
    }

    /** A request with no result, which is over already if there is no operation. */
    static Request<@Nullable Void> of(Engine engine, @Nullable Completion<?> operation) {
        return operation == null ? DONE : new Request<>(engine, operation, DONE.result);
    }

    /** A request whose result is computed, with no lock, each time that it is asked for. */
    static <T extends @Nullable Object> Request<T> of(
            Engine engine, @Nullable Completion<?> operation, Supplier<T> result) {
        return new Request<>(engine, operation, result);
    }

    static Request<Received> ofReceive(Engine engine, Completion<Envelope> receive) {
        return of(engine, receive, new ReceiveResult(receive));
    }

    /** This is a record because the JIT compiler fails to inline the creation of a lambda in large callers. */
    private record ReceiveResult(Completion<Envelope> receive) implements Supplier<Received> {
        @Override
        public Received get() {
            return Received.of(receive.result());
        }
    }

    /** The same operation, whose result is made from this one's, once, by the first thread that asks for it. */
    <U extends @Nullable Object> Request<U> map(Function<T, U> function) {
        List<U> made = new ArrayList<>(1);
        return new Request<>(engine, operation, () -> {
            synchronized (made) {
                if (made.isEmpty()) {
                    made.add(function.apply(result.get()));
                }
                return made.getFirst();
            }
        });
    }

    /** The same operation, which is over only once a step has said that it has no more to do. See {@link ContinuedOperation}. */
    Request<T> followedBy(BooleanSupplier step) {
        if (engine == null || operation == null) {
            for (boolean more = true; more; ) {
                more = step.getAsBoolean();
            }
            return this;
        }
        return new Request<>(engine, ContinuedOperation.start(engine, operation, step), result);
    }

    /** Tells whether the operation has completed or failed, after one round of progress. Never waits. */
    public boolean test() {
        return engine == null || operation == null || engine.waiting().test(operation);
    }

    /** Waits until the operation is over, and gives its result or throws its failure. */
    public T await() {
        return await(Waiting.FOREVER);
    }

    /**
     * Like {@link #await()}, with a time limit.
     *
     * @throws dev.yonder.error.WaitTimeoutException if the time runs out
     */
    public T await(Duration timeout) {
        return await(Waiting.nanos(timeout));
    }

    private T await(long timeoutNanos) {
        HandlerThread.refuse("Request.await");
        if (engine != null && operation != null && !operation.isOver()) {
            if (!engine.waiting().await(operation, timeoutNanos)) {
                throw engine.waiting().timedOut(operation, timeoutNanos);
            }
        }
        return outcome();
    }

    private T outcome() {
        if (operation != null) {
            operation.checkSucceeded();
        }
        return result.get();
    }

    /** {@return whether the operation has completed or failed} Unlike {@link #test}, this only looks, and makes no progress. */
    public boolean isDone() {
        return operation == null || operation.isOver();
    }

    /**
     * Takes the operation back if it has had no effect yet, as a receive that has not been matched. It is then over, and
     * {@link #await()} throws {@link CancellationException}. Never waits.
     *
     * @return whether this call cancelled it
     */
    public boolean cancel() {
        Completion<?> started = operation;
        return engine != null
                && started != null
                && engine.locked(() -> {
                    if (started.isOver() || !started.cancel()) {
                        return false;
                    }
                    started.fail(new CancellationException("the request was cancelled"));
                    return true;
                });
    }

    /**
     * Gives a future that ends as the operation does. It is completed on a virtual thread of its own, so dependent stages
     * may wait. Completing or cancelling it does not affect the operation.
     */
    public CompletableFuture<T> toFuture() {
        CompletableFuture<T> future = new CompletableFuture<>();
        if (isDone()) {
            complete(future);
        } else {
            Thread.startVirtualThread(() -> complete(future));
        }
        return future;
    }

    private void complete(CompletableFuture<T> future) {
        try {
            future.complete(isDone() ? outcome() : await());
        } catch (RuntimeException | Error e) {
            future.completeExceptionally(e);
        }
    }

    /** Waits until all the operations are over, and then throws the first failure among them, if any. */
    public static void awaitAll(List<? extends Request<?>> requests) {
        awaitAll(requests, Waiting.FOREVER);
    }

    /** Like {@link #awaitAll(List)}. */
    public static void awaitAll(Request<?>... requests) {
        awaitAll(List.of(requests));
    }

    /**
     * Like {@link #awaitAll(List)}, with one time limit for all.
     *
     * @throws dev.yonder.error.WaitTimeoutException if the time runs out
     */
    public static void awaitAll(List<? extends Request<?>> requests, Duration timeout) {
        awaitAll(requests, Waiting.nanos(timeout));
    }

    private static void awaitAll(List<? extends Request<?>> requests, long timeoutNanos) {
        HandlerThread.refuse("Request.awaitAll");
        boolean timed = timeoutNanos != Waiting.FOREVER;
        long start = timed ? System.nanoTime() : 0;
        Completion<?> firstFailed = null;
        for (Request<?> request : requests) {
            Completion<?> operation = request.operation;
            if (operation == null || request.engine == null) {
                continue;
            }
            if (!operation.isOver()) {
                long left = timed ? Math.max(0, timeoutNanos - (System.nanoTime() - start)) : timeoutNanos;
                if (!request.engine.waiting().awaitAmongOthers(operation, left)) {
                    throw request.engine.waiting().timedOut(operation, timeoutNanos);
                }
            }
            if (firstFailed == null && operation.failure() != null) {
                firstFailed = operation;
            }
        }
        if (firstFailed != null) {
            firstFailed.checkSucceeded();
        }
    }

    /**
     * Waits until one of a rank's operations has completed or failed.
     *
     * @return the index of the first that is over, whose {@link #await()} gives the outcome at once
     * @throws IllegalArgumentException if the list is empty, or has requests of several ranks or jobs
     */
    public static int awaitAny(List<? extends Request<?>> requests) {
        return awaitAny(requests, Waiting.FOREVER);
    }

    /** Like {@link #awaitAny(List)}. */
    public static int awaitAny(Request<?>... requests) {
        return awaitAny(List.of(requests));
    }

    /**
     * Like {@link #awaitAny(List)}, with a time limit.
     *
     * @throws dev.yonder.error.WaitTimeoutException if the time runs out
     */
    public static int awaitAny(List<? extends Request<?>> requests, Duration timeout) {
        return awaitAny(requests, Waiting.nanos(timeout));
    }

    private static int awaitAny(List<? extends Request<?>> list, long timeoutNanos) {
        HandlerThread.refuse("Request.awaitAny");
        int over = firstOver(list);
        if (over >= 0) {
            return over;
        }
        List<Request<?>> requests = List.copyOf(list);
        if (requests.isEmpty()) {
            throw new IllegalArgumentException("awaitAny needs at least one request");
        }
        List<Engine> engines = new ArrayList<>(requests.size());
        List<Completion<?>> operations = new ArrayList<>(requests.size());
        for (Request<?> request : requests) {
            engines.add(Objects.requireNonNull(request.engine));
            operations.add(Objects.requireNonNull(request.operation));
        }
        new WaitAny(engines, operations).await(timeoutNanos);
        return firstOver(requests);
    }

    private static int firstOver(List<? extends Request<?>> requests) {
        int index = 0;
        for (Request<?> request : requests) {
            if (request.isDone()) {
                return index;
            }
            index++;
        }
        return -1;
    }
}

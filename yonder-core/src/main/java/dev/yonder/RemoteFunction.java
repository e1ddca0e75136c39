package dev.yonder;

import dev.yonder.data.Codec;
import dev.yonder.data.Decoder;
import dev.yonder.data.Encoder;
import dev.yonder.error.PeerFailedException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function on every rank of a team, which any member calls on any other. It runs as the {@link MessageHandler} of an active
 * message does: beside the program, one at a time on a rank, and with no call that could wait. Every method is thread-safe.
 *
 * {@snippet :
 * try (var length = RemoteFunction.register(job, "length", Codec.of(String.class), Codec.of(int.class), String::length)) {
 *     int six = length.call(0, "yonder").join();
 * }
 * }
 *
 * @param <A> the argument, which is not null
 * @param <R> the result, which is not null; use an {@code Optional}, or a record with no components, for none
 */
public final class RemoteFunction<A, R> implements AutoCloseable {
    private final ActiveMessage message;
    private final Codec<A> arguments;
    private final Codec<R> results;

    private RemoteFunction(Team team, String name, Codec<A> arguments, Codec<R> results, MessageHandler handler) {
        this.arguments = Objects.requireNonNull(arguments, "arguments");
        this.results = Objects.requireNonNull(results, "results");
        this.message = ActiveMessage.register(team, name, handler);
    }

    /** Registers a function that answers at once. Collective; waits. Every member gives the same name, and its own function. */
    public static <A, R> RemoteFunction<A, R> register(
            Team team, String name, Codec<A> arguments, Codec<R> results, Function<? super A, ? extends R> function) {
        Objects.requireNonNull(function, "function");
        return new RemoteFunction<>(team, name, arguments, results, call -> {
            R result = function.apply(new Decoder(call.payload()).readChecked(arguments));
            call.reply(encode(result, results).segment());
        });
    }

    /**
     * Like {@link #register}, for a function that answers when a stage completes, on any thread. Meanwhile the rank's handlers
     * go on, so the stage may wait for a disk or for another rank.
     */
    public static <A, R> RemoteFunction<A, R> registerDeferred(
            Team team,
            String name,
            Codec<A> arguments,
            Codec<R> results,
            Function<? super A, ? extends CompletionStage<? extends R>> function) {
        Objects.requireNonNull(function, "function");
        return new RemoteFunction<>(team, name, arguments, results, call -> {
            CompletionStage<? extends R> stage = function.apply(new Decoder(call.payload()).readChecked(arguments));
            Objects.requireNonNull(stage, "the function's stage");
            PendingReply reply = call.replyLater();
            stage.thenApply(result -> encode(result, results))
                    .whenComplete((encoded, failure) -> answer(reply, encoded, failure));
        });
    }

    private static <R> Encoder encode(R result, Codec<R> results) {
        return new Encoder().writeChecked(Objects.requireNonNull(result, "the function's result is null"), results);
    }

    private static void answer(PendingReply reply, Encoder encoded, @Nullable Throwable failure) {
        if (failure == null) {
            reply.reply(encoded.segment());
        } else {
            Throwable cause = failure.getCause();
            reply.fail(failure instanceof CompletionException && cause != null ? cause : failure);
        }
    }

    /**
     * Calls the function on a member, which may be this rank. Not collective. Waits while the target has no room for the
     * argument; in a handler it never waits.
     *
     * @return the result, whose dependent stages may wait. It fails with {@link dev.yonder.error.HandlerException} if the
     *     function does, and with {@link dev.yonder.error.PeerFailedException} if its rank dies.
     */
    public CompletableFuture<R> call(int rank, A argument) {
        try {
            return callAsync(rank, argument).toFuture();
        } catch (PeerFailedException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /**
     * Like {@link #call}, but gives a request. A thread that awaits it takes the answer itself, whereas a future needs another thread to
     * wake up. That wake-up is most of the time of a call within a host.
     *
     * @throws PeerFailedException if the member is known to be dead
     */
    public Request<R> callAsync(int rank, A argument) {
        return message.callBytes(
                        rank, new Encoder().writeChecked(argument, arguments).segment())
                .map(bytes -> ValueOperations.decode(bytes, rank, results));
    }

    /** Ends this rank's calling. Its function still answers the others. Never waits. Can be repeated. */
    @Override
    public void close() {
        message.close();
    }
}

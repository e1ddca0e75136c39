package dev.yonder;

import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.protocol.collective.Call;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.runtime.Teams;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The async form of a collective whose second step depends on the result of its first. The steps run on their own thread
 * and on a keyed team, between two async barriers that take their place in the team's order. A member whose steps fail breaks
 * both teams.
 */
final class BackgroundCall<R> extends Completion<R> {

    private final Team team;
    private final Collective kind;
    private final Engine engine;
    private final Call before;
    private final Call after;
    private @Nullable R result;

    /**
     * The team keeps only this completion for the next call to wait on, so that it does not keep the result reachable.
     */
    private final Ending ending = new Ending();

    private static final class Ending extends Completion.Plain {
        @Override
        public String describe() {
            return "the team's previous async call on uneven arrays";
        }
    }

    private BackgroundCall(Team team, Collective kind) {
        this.team = team;
        this.kind = kind;
        this.engine = team.state().rank().engine();
        this.before = team.state().collectives().reductions().barrier(Collective.BARRIER_ASYNC);
        this.after = team.state().collectives().reductions().barrier(Collective.BARRIER_ASYNC);
    }

    /** Starts a call whose steps keep so many bytes of the caller's data until they end. */
    static <R> Request<R> start(Team team, Collective kind, long keptBytes, Function<Team, R> steps) {
        Collectives collectives = team.state().collectives();
        BackgroundCall<R> call = new BackgroundCall<>(team, kind);
        collectives.lock(kind);
        try {
            Wait previous = team.lastInBackground;
            collectives.startAround(
                    call.before,
                    call.after,
                    keptBytes,
                    () -> Thread.startVirtualThread(() -> call.run(previous, steps)));
            team.lastInBackground = call.ending;
        } finally {
            collectives.unlock();
        }
        return Request.of(call.engine, call, call::result);
    }

    private void run(@Nullable Wait previous, Function<Team, R> steps) {
        RuntimeException cause = null;
        try {
            // The barriers order the calls too, but not once the team is broken.
            if (previous != null) {
                engine.waiting().await(previous);
            }
            runOn(team.keyed(Teams.BACKGROUND_KEY, false), steps);
        } catch (RuntimeException e) {
            cause = e;
        } catch (Error e) {
            cause = new YonderException(describe() + " threw " + e, e);
        }
        RuntimeException outcome = cause;
        engine.run(() -> {
            after.release(outcome);
            end(outcome);
            ending.succeed();
        });
    }

    private void runOn(Team keyed, Function<Team, R> steps) {
        try {
            engine.waiting().result(before);
            result = steps.apply(keyed);
        } catch (RuntimeException | Error e) {
            // Other members may have begun their steps.
            Collectives collectives = keyed.state().collectives();
            collectives.lock(kind);
            try {
                collectives.abandon(kind, e);
            } finally {
                collectives.unlock();
            }
            throw e;
        }
    }

    @Override
    public R result() {
        return Objects.requireNonNull(result);
    }

    @Override
    public String describe() {
        return "an async collective on uneven arrays";
    }
}

package dev.yonder.internal.runtime;

import dev.yonder.Internals;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.runtime.wireup.JobIdentity;
import dev.yonder.internal.runtime.worker.Workers;
import dev.yonder.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Faults that tests inject into a job whose ranks are threads. */
public final class Faults {
    private Faults() {}

    /** Stops a rank at once, from any thread. Its calls then throw, which fails nothing, and its peers see it die. */
    public static void kill(Team member) {
        Internals.rankOf(member).joinedJobs().first().kill();
    }

    /** Like {@link #kill}, with no word from the launcher: only the rank's connections show it, until {@link #announceDeath}. */
    public static void killUnannounced(Team member) {
        Internals.rankOf(member).onKill(() -> {});
        kill(member);
    }

    /** Gives one rank the launcher's news of a death. */
    public static void announceDeath(Team listener, int dead) {
        Engine engine = Internals.rankOf(listener).engine();
        engine.run(() -> engine.roster().reportDeath(dead, "was killed"));
    }

    /** The number of teams whose state a rank keeps. */
    public static int teamsKept(Team member) {
        Rank rank = Internals.rankOf(member);
        return rank.engine().locked(() -> rank.collectiveFrames().teams());
    }

    /** Makes a call that never waits, while no thread of the rank polls. */
    public static <T> T withoutProgress(Team member, Supplier<T> call) {
        return Internals.rankOf(member).engine().locked(call);
    }

    /** Stands still, as a paused process does, until something is done. The simulator would stand still with it. */
    public static void pauseUntil(Team member, Runnable whenPaused, CompletableFuture<?> end) {
        Internals.rankOf(member).engine().run(() -> {
            whenPaused.run();
            end.join();
        });
    }

    /** Takes a stripe of the caller's own part, as an update that is paused half-way does. The result frees it. */
    public static Runnable holdStripe(Window window, int stripe) {
        MemorySegment word = Internals.stateOf(window)
                .targetTable()
                .header(window.rank())
                .stripes()
                .asSlice(64L * stripe);
        VarHandle holder = ValueLayout.JAVA_INT.varHandle();
        while (!holder.compareAndSet(word, 0L, 0, window.rank() + 1)) {
            Thread.onSpinWait();
        }
        return () -> holder.setRelease(word, 0L, 0);
    }

    /** Whether a thread of a rank is in a long wait, with no sleep, whose description has these words. */
    public static boolean watchesFor(Team member, String words) {
        Engine engine = Internals.rankOf(member).engine();
        return engine.locked(() -> engine.awakeWaits().all().stream()
                .anyMatch(stay -> stay.awaited().describe().contains(words)));
    }

    /** Returns once something is so, which nothing announces. */
    public static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }

    /** The shared memory that a rank's teams hold for their collectives. */
    public static long slotBytes(Team member) {
        return Internals.rankOf(member).collectiveFrames().slotBytes();
    }

    /** Makes as many calls as a new team needs to take its slots. Collective. */
    public static void takeSlots(Team team) {
        for (int call = 0; call < 32; call++) {
            team.barrier();
        }
    }

    /** The number of windows whose memory a rank keeps. */
    public static int windowsKept(Team member) {
        Rank rank = Internals.rankOf(member);
        return rank.engine().locked(() -> rank.windows().kept());
    }

    /** Whether a thread of a rank sleeps in a wait whose description has these words. */
    public static boolean waitsFor(Team member, String words) {
        Engine engine = Internals.rankOf(member).engine();
        return engine.group().all().stream()
                .anyMatch(each -> each.locked(() -> each.sleepers().asleepFor(0).stream()
                        .anyMatch(stay -> stay.awaited().describe().contains(words))));
    }

    /** Kills a rank as soon as it is seen to have sent so many more frames. */
    @SuppressWarnings("ThreadPriorityCheck") // A spin would starve the rank that it watches.
    public static void killAfterFrames(Team member, long frames) {
        Engine engine = Internals.rankOf(member).engine();
        long limit = framesSent(member, _ -> true) + frames;
        Thread.ofPlatform().daemon().start(() -> {
            while (engine.isRunning() && framesSent(member, _ -> true) < limit) {
                Thread.yield();
            }
            kill(member);
        });
    }

    /** The frames that a rank has sent to some of its peers. */
    public static long framesSent(Team member, Predicate<Peer> counted) {
        Engine engine = Internals.rankOf(member).engine();
        return engine.locked(() -> engine.directory().all().stream()
                .filter(counted)
                .mapToLong(Peer::workSent)
                .sum());
    }

    /** Makes a rank unable to open the network transports of further workers, by taking away the job's secret. */
    public static void forbidWorkers(Team member) throws ReflectiveOperationException {
        Field identity = Workers.class.getDeclaredField("identity");
        identity.setAccessible(true);
        identity.set(Internals.rankOf(member).workers(), JobIdentity.NONE);
    }

    /** Starts a further worker whose start fails halfway, as it does when the process may have no more threads. */
    public static void startWorkerWithoutThreads(Team member) throws ReflectiveOperationException {
        InvocationHandler failing = (_, method, _) -> switch (method.getName()) {
            case "start" -> throw new OutOfMemoryError("unable to create native thread");
            case "name" -> "failing";
            case "equals" -> true;
            default -> null;
        };
        Object transport =
                Proxy.newProxyInstance(Transport.class.getClassLoader(), new Class<?>[] {Transport.class}, failing);
        Method start = Workers.class.getDeclaredMethod("start", int.class, List.class);
        start.setAccessible(true);
        Rank rank = Internals.rankOf(member);
        rank.engine().lock();
        try {
            start.invoke(rank.workers(), 1, List.of(transport));
        } finally {
            rank.engine().unlock();
        }
    }
}

package dev.yonder.simulated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.contract.Medium;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault at each wait of {@code subTeam}. Among 8 ranks, 0 is the tree's root, 4 and 6 pass messages on, and 7 is a leaf. */
class SubTeamFaultTest {
    private static final int RANKS = 8;
    private static final int[] EVERYONE = IntStream.range(0, RANKS).toArray();

    @ParameterizedTest
    @ValueSource(ints = {4, 6, 7})
    void afterAGuestsDeathAllSurvivorsHaveTheTeamOrNone(int victim) {
        Set<Integer> counts = ConcurrentHashMap.newKeySet();
        for (int point = 0; ; point++) {
            AtomicInteger waitsLeft = new AtomicInteger(point);
            AtomicInteger made = new AtomicInteger();
            Medium.SIM.run(RANKS, job -> {
                if (job.rank() == victim) {
                    ScopedValue.where(FaultPoints.OF_CALL, new Death(job, waitsLeft))
                            .run(() -> job.subTeam(0, EVERYONE));
                    return;
                }
                try {
                    job.subTeam(0, EVERYONE);
                    made.incrementAndGet();
                } catch (PeerFailedException e) {
                    assertThat(e.rank()).isEqualTo(victim);
                }
            });
            if (waitsLeft.get() >= 0) {
                break;
            }
            counts.add(made.get());
        }
        assertThat(counts).contains(0).isSubsetOf(0, RANKS - 1);
    }

    /** Rank 1 comes late, so rank 4 and its whole branch have answered, and the root has that answer, when rank 4 drops out. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMemberThatDropsOutAfterItsAnswerKeepsTheTeamFromNobody(boolean dies) {
        CompletableFuture<Job> relay = new CompletableFuture<>();
        CompletableFuture<Thread> relayThread = new CompletableFuture<>();
        CompletableFuture<Void> gaveUp = new CompletableFuture<>();
        AtomicInteger made = new AtomicInteger();
        Medium.SIM.run(RANKS, job -> {
            if (job.rank() == 4) {
                relay.complete(job);
                relayThread.complete(Thread.currentThread());
                assertThatThrownBy(() -> job.subTeam(0, EVERYONE))
                        .isInstanceOf(dies ? RuntimeException.class : WaitInterruptedException.class);
                Thread.interrupted();
                gaveUp.complete(null);
                return;
            } else if (job.rank() == 0) {
                var _ = job.receiveAsync(4, 0, MemorySegment.NULL);
            } else if (job.rank() == 1) {
                int teams = Faults.teamsKept(job);
                Job victim = relay.join();
                Faults.await(() -> Faults.teamsKept(victim) > teams && Faults.waitsFor(victim, "rank 0 to call"));
                victim.sendSynchronous(0, 0, MemorySegment.NULL);
                if (dies) {
                    Faults.kill(victim);
                } else {
                    relayThread.join().interrupt();
                    gaveUp.join();
                }
            }
            job.subTeam(0, EVERYONE);
            made.incrementAndGet();
        });
        assertThat(made).hasValue(RANKS - 1);
    }

    private record Death(Job job, AtomicInteger waitsLeft) implements FaultPoints {
        @Override
        public void atAllocation() {}

        @Override
        public boolean atWait(boolean timed) {
            if (waitsLeft.getAndDecrement() == 0) {
                Faults.kill(job);
            }
            return false;
        }
    }

    /** A failed call leaves messages behind, and a later one with the same list and tag must not take them for its own. */
    @ParameterizedTest
    @ValueSource(ints = {0, 4, 6, 7})
    void aCallThatWasCutShortCanBeMadeAgainByAll(int victim) {
        int strikes = Injection.sweep(RANKS, Medium.SIM.options(), (job, injection) -> {
            Runnable call = () -> job.subTeam(0, EVERYONE).close();
            if (job.rank() != victim) {
                try {
                    call.run();
                } catch (PeerFailedException e) {
                    assertThat(e.rank()).isEqualTo(victim);
                }
            } else {
                long sent = Faults.framesSent(job, _ -> true);
                int teams = Faults.teamsKept(job);
                boolean threw = injection.attempt(call) != null;
                if (threw && Faults.framesSent(job, _ -> true) == sent && Faults.teamsKept(job) == teams) {
                    // It had not yet been invited, so the others still wait for it.
                    call.run();
                }
            }
            try (Team team = job.subTeam(0, EVERYONE)) {
                assertThat(team.allReduceInt(Op.SUM, 1)).isEqualTo(RANKS);
            }
            job.barrier();
        });
        assertThat(strikes).isPositive();
    }
}

package dev.yonder.internal.runtime.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.address.RendezvousAddress;
import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.runtime.AdmissionPort;
import dev.yonder.internal.runtime.Faults;
import dev.yonder.internal.runtime.wireup.MergedBootstrap;
import dev.yonder.internal.transport.sim.Networks;
import dev.yonder.internal.transport.sim.SimNetwork;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Admissions on the simulated network, while members and newcomers die. {@code -Dchaos.seeds=N} and {@code -Dchaos.first=SEED}
 * choose the seeds.
 */
class AdmissionChaosTest {
    private static final String ADDRESS = "localhost:1";
    private static final String SECRET = "a secret of the simulation";
    private static final int FOUNDERS = 3;
    private static final int RANKS = 7;

    /** An admission's rounds between the leaders: where the ranks are, their addresses, and that all are ready. */
    private static final int EXCHANGES = 3;

    private static JobOptions simulated(long seed) {
        return JobOptions.defaults().with("yonder.transport", "sim").with("yonder.sim.seed", Long.toString(seed));
    }

    private static Optional<Job> admit(Team team, AdmissionQueue admissionQueue, Duration patience) {
        AdmissionPort port = new AdmissionPort(
                RendezvousAddress.forNewcomers(ADDRESS, SECRET, false), SECRET, admissionQueue, () -> {});
        Admissions.Quota quota = new Admissions.Quota(1, Integer.MAX_VALUE, patience.toNanos(), false);
        return Internals.merge(team, group -> Admissions.admit(group, port, quota));
    }

    private static Job connect(Team team, AdmissionQueue admissionQueue, Runnable beforeSending) {
        return Internals.merge(
                        team,
                        group -> Admissions.connect(
                                group,
                                ADDRESS,
                                SECRET,
                                () -> InMemoryConnection.apply(admissionQueue, team.size(), beforeSending)))
                .orElseThrow();
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS) // Each seed has a limit of its own.
    void allWhoLiveEndInOneJob() {
        long first = Long.getLong("chaos.first", 0);
        for (long seed = first; seed < first + Long.getLong("chaos.seeds", 40); seed++) {
            Run run = new Run(seed);
            try (ScheduledThreadPoolExecutor watchdog = new ScheduledThreadPoolExecutor(1)) {
                Future<?> alarm = watchdog.schedule(Thread.currentThread()::interrupt, 30, TimeUnit.SECONDS);
                try {
                    run.run();
                } catch (RuntimeException | AssertionError e) {
                    throw new AssertionError("seed " + seed + " failed", e);
                } finally {
                    alarm.cancel(false);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewcomerThatDiesOrStallsAtAnyStepHarmsNobody(boolean dies) {
        for (int step = 1; step <= EXCHANGES; step++) {
            int fatal = step;
            AdmissionQueue admissionQueue = new AdmissionQueue();
            Job.runInProcess(4, simulated(step).with("yonder.admission.timeout", dies ? "1h" : "1s"), job -> {
                Team side = job.split(Math.max(1, job.rank()), 0);
                job.send(2, 0, new int[0]);
                if (job.rank() == 2) {
                    IntStream.range(0, 4).forEach(rank -> job.receive(rank, 0, new int[0]));
                    AtomicInteger sent = new AtomicInteger();
                    connect(side, admissionQueue, () -> {
                        if (sent.incrementAndGet() == fatal) {
                            job.send(3, 1, new int[0]);
                            job.receive(3, dies ? 2 : 3, new int[0]);
                            Faults.kill(job);
                            throw new IllegalStateException("killed");
                        }
                    });
                    return;
                }
                if (job.rank() == 3) {
                    job.receive(2, 1, new int[0]);
                    job.send(2, 2, new int[0]);
                }
                Job larger = job.rank() == 3
                        ? connect(side, admissionQueue, () -> {})
                        : admit(side, admissionQueue, Duration.ofHours(1)).orElseThrow();
                assertThat(larger.allGather(new int[] {job.rank()})).containsExactly(0, 1, 3);
                assertThat(larger.failedRanks()).isEmpty();
                if (job.rank() == 3 && !dies) {
                    job.send(2, 3, new int[0]);
                }
            });
        }
    }

    /** If only some had the new job, each group would wait for the other in a shrink of its own. */
    @Test
    void aMembersDeathAtTheLastMomentGivesAllTheNewJobOrNone() {
        Set<Boolean> seen = new HashSet<>();
        for (int seed = 0; seed < 48; seed++) {
            int victim = seed % 4;
            int steps = 2 * seed;
            AdmissionQueue admissionQueue = new AdmissionQueue();
            Map<Integer, Job> jobs = new ConcurrentHashMap<>();
            Set<Boolean> outcomes = ConcurrentHashMap.newKeySet();
            Job.runInProcess(5, simulated(seed), job -> {
                Networks.of(job).pace(Duration.ofMillis(1), Duration.ofMillis(100));
                jobs.put(job.rank(), job);
                Team side = job.split(job.rank() / 4, 0);
                if (job.rank() == 4) {
                    AtomicInteger sent = new AtomicInteger();
                    // It is killed in the end, whether or not it gets in.
                    var _ = catchThrowable(() -> connect(side, admissionQueue, () -> {
                        if (sent.incrementAndGet() == EXCHANGES) {
                            Networks.of(job).after(steps, () -> Faults.kill(jobs.get(victim)));
                        }
                    }));
                    return;
                }
                Throwable failure = catchThrowable(() -> admit(side, admissionQueue, Duration.ofHours(1)));
                if (job.rank() != victim) {
                    outcomes.add(failure == null);
                    Faults.kill(jobs.get(4));
                }
            });
            assertThat(outcomes).as("seed %d", seed).hasSize(1);
            seen.addAll(outcomes);
        }
        assertThat(seen).containsExactlyInAnyOrder(true, false);
    }

    /** Three founders admit two single ranks and a pair. Two ranks of either kind are killed, and one may leave alone. */
    private static final class Run {
        private final long seed;
        private final AdmissionQueue admissionQueue = new AdmissionQueue();
        private final Map<Integer, Integer> stepsToLive = new HashMap<>();
        private final Set<Integer> outside = ConcurrentHashMap.newKeySet();
        private final Set<Integer> lost = ConcurrentHashMap.newKeySet();
        private final Map<Integer, String> lastJobs = new ConcurrentHashMap<>();
        private final int leaver;

        Run(long seed) {
            this.seed = seed;
            SplittableRandom random = new SplittableRandom(seed);
            for (int fault = 0; fault < 2; fault++) {
                stepsToLive.put(random.nextInt(RANKS), random.nextInt(1 << random.nextInt(5, 11)));
            }
            leaver = FOUNDERS + random.nextInt(2 * (RANKS - FOUNDERS));
            IntStream.range(FOUNDERS, RANKS).forEach(outside::add);
        }

        void run() {
            Job.runInProcess(RANKS, simulated(seed), this::play);
            for (int rank = 0; rank < RANKS; rank++) {
                assertThat(lastJobs.containsKey(rank) || lost.contains(rank))
                        .as("rank %d came to its end", rank)
                        .isTrue();
            }
            lastJobs.keySet().removeAll(lost);
            assertThat(Set.copyOf(lastJobs.values()))
                    .as("the last jobs: %s", lastJobs)
                    .hasSize(1);
        }

        private void play(Job origin) {
            int self = origin.rank();
            SimNetwork network = Networks.of(origin);
            network.pace(Duration.ofMillis(1), Duration.ofMillis(100));
            Team team = origin.split(Math.clamp(self, FOUNDERS - 1, RANKS - 2), 0);
            try {
                origin.barrier();
            } catch (PeerFailedException early) {
                // A rank that has passed the barrier is dead already. All have their teams by then.
            }
            if (stepsToLive.containsKey(self)) {
                network.after(stepsToLive.get(self), () -> {
                    lost.add(self);
                    outside.remove(self);
                    Faults.kill(origin);
                });
            }
            Job job = origin;
            if (self >= FOUNDERS) {
                job = enter(team);
                team = job;
                outside.remove(self);
            }
            if (self == leaver) {
                lost.add(self);
                job.leaveAlone();
            } else {
                Bootstrap last = Internals.rankOf(serve(origin, job, team)).bootstrap();
                lastJobs.put(self, last instanceof MergedBootstrap merged ? merged.name() : "the first");
            }
        }

        private Job enter(Team group) {
            for (Team team = group; ; team = team.shrink()) {
                try {
                    return connect(team, admissionQueue, () -> {});
                } catch (PeerFailedException e) {
                    assertThat(lost).isNotEmpty();
                }
            }
        }

        private Job serve(Job origin, Job first, Team members) {
            Job job = first;
            Team team = members;
            while (true) {
                try {
                    if (workAndCount(team) == 0) {
                        return job;
                    }
                    Optional<Job> larger = admit(team, admissionQueue, Duration.ofMillis(5));
                    if (larger.isPresent()) {
                        assertThat(larger.get().rank()).isEqualTo(team.rank());
                        if (!job.equals(origin)) {
                            job.close();
                        }
                        job = larger.get();
                        team = job;
                    }
                } catch (PeerFailedException e) {
                    assertThat(lost).as("%s", e).isNotEmpty();
                    team = team.shrink();
                }
            }
        }

        /** Checks a put around the ring, and gives the most ranks that any member knows to be outside. */
        private int workAndCount(Team team) {
            try (Window window = Window.allocate(team, Long.BYTES)) {
                window.putLong((team.rank() + 1) % team.size(), 0, seed + team.rank());
                window.fence();
                assertThat(window.local().get(ValueLayout.JAVA_LONG, 0))
                        .isEqualTo(seed + (team.rank() + team.size() - 1) % team.size());
            }
            return team.allReduceInt(Op.MAX, outside.size());
        }
    }
}

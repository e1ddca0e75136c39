package dev.yonder.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.internal.runtime.Faults;
import dev.yonder.internal.transport.sim.Networks;
import dev.yonder.internal.transport.sim.SimNetwork;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** One run of a scenario. It strikes the faults, and knows which exceptions they excuse. */
final class ChaosRun {
    private static final int LATEST_ANNOUNCEMENT_STEPS = 60;
    private static final Duration SWEEP_PAUSE = Duration.ofMillis(1);

    /** No thread of a chaos run blocks outside Yonder, so there is little to look for. */
    private static final Duration LOOK_PAUSE = Duration.ofMillis(100);

    private final Scenario scenario;
    private final Map<Integer, Job> jobs = new ConcurrentHashMap<>();
    private final Set<Integer> killed = ConcurrentHashMap.newKeySet();
    private final Set<Integer> finished = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Set<List<Integer>>> teamsByStage = new ConcurrentHashMap<>();
    private volatile boolean disconnected;

    ChaosRun(Scenario scenario) {
        this.scenario = scenario;
    }

    void run() {
        Job.runInProcess(scenario.size(), scenario.options(), this::play);
        for (int rank = 0; rank < scenario.size(); rank++) {
            assertThat(finished.contains(rank) || killed.contains(rank))
                    .as("rank %d came to its end", rank)
                    .isTrue();
        }
        if (!disconnected) {
            teamsByStage.values().forEach(teams -> assertThat(teams).hasSize(1));
        }
    }

    /** Every rank goes through the whole program whatever fails, so calls among survivors must keep working. */
    private void play(Job job) {
        jobs.put(job.rank(), job);
        Networks.of(job).pace(SWEEP_PAUSE, LOOK_PAUSE);
        Player player = new Player(this, job, scenario.seed());
        int stage = 0;
        for (Exercise exercise : scenario.program()) {
            player.enter(stage++);
            player.attempt(() -> exercise.perform(player));
        }
        player.enter(stage++);
        player.shrink();
        player.attempt(() -> TeamExercises.headCount(player.team()));
        player.enter(stage);
        finished.add(job.rank());
    }

    void armFaults(Job job, int stage) {
        SimNetwork network = Networks.of(job);
        for (Scenario.Fault fault : scenario.faults()) {
            if (fault.victim() == job.rank() && fault.stage() == stage) {
                network.after(fault.steps(), () -> strike(network, job, fault));
            }
        }
    }

    private void strike(SimNetwork network, Job victim, Scenario.Fault fault) {
        if (fault.kind() == Scenario.Kind.DISCONNECT) {
            disconnected = true;
            network.disconnect(fault.victim(), fault.other());
        } else if (Internals.rankOf(victim).engine().isRunning() && killed.add(fault.victim())) {
            Faults.killUnannounced(victim);
            SplittableRandom delays = new SplittableRandom(scenario.seed() + fault.victim());
            for (Job listener : new TreeMap<>(jobs).values()) {
                network.after(
                        delays.nextInt(LATEST_ANNOUNCEMENT_STEPS),
                        () -> Faults.announceDeath(listener, fault.victim()));
            }
        }
    }

    boolean hasStruck() {
        return disconnected || !killed.isEmpty();
    }

    /** After a broken connection any rank may be taken for dead, since one end of it is by all the others. */
    boolean mayBeLost(int rank) {
        return disconnected || killed.contains(rank);
    }

    /** Checks that a shrink kept every rank that no fault touched. */
    void shrunk(int stage, Team team) {
        List<Integer> members =
                IntStream.range(0, team.size()).mapToObj(team::jobRank).toList();
        teamsByStage.computeIfAbsent(stage, _ -> ConcurrentHashMap.newKeySet()).add(members);
        for (int rank = 0; rank < scenario.size(); rank++) {
            assertThat(members.contains(rank) || mayBeLost(rank))
                    .as("%s holds rank %d", members, rank)
                    .isTrue();
        }
    }
}

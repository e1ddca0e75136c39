package dev.yonder.internal.runtime;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.yonder.ActiveMessage;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.error.LimitExceededException;
import dev.yonder.grid.Channels;
import dev.yonder.grid.Route;
import dev.yonder.internal.launch.LaunchPlan;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each limit of the manual's table that no test of its feature passes. */
class LimitsTest {
    @Test
    void ranksAsThreads() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Job.runInProcess(4097, _ -> {}))
                .withMessageContainingAll("4096", "4097");
    }

    @Test
    void processesOnOneMachine() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LaunchPlan.checkProcesses(1025))
                .withMessageContainingAll("1024", "1025");
    }

    @ParameterizedTest
    @CsvSource({
        "yonder.ranks, 16777217, 16777216",
        "yonder.rendezvous.size, 16777217, 16777216",
        "yonder.window.count, 16777217, 16777216",
        "yonder.message.handlers, 16777217, 16777216",
        "yonder.message.eager, 1025k, 1048576"
    })
    void theRangeOfASetting(String key, String value, String most) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Job.runInProcess(1, JobOptions.defaults().with(key, value), _ -> {}))
                .withMessageContainingAll(key, value, most);
    }

    @Test
    void windowsAtTheDefault() {
        Medium.TCP.run(1, job -> {
            List<Window> windows = Stream.generate(() -> Window.expose(job, MemorySegment.NULL))
                    .limit(16_384)
                    .toList();
            assertThatExceptionOfType(LimitExceededException.class)
                    .isThrownBy(() -> Window.allocate(job, 8))
                    .withMessageContaining("yonder.window.count=16384");
            windows.getFirst().close();
            Window.allocate(job, 8).close();
        });
    }

    @Test
    void bytesOfAWindow() {
        Medium.SIM.run(
                1,
                job -> assertThatExceptionOfType(LimitExceededException.class)
                        .isThrownBy(() -> Window.allocate(job, (1L << 46) + 1))
                        .withMessageContaining("the most is " + (1L << 46)));
    }

    @Test
    void bytesOfAChannel() {
        Medium.SIM.run(
                1,
                job -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> Channels.open(job, Route.of(0, 0, (1L << 40) + 1)))
                        .withMessageContaining("from 0 to " + (1L << 40)));
    }

    @Test
    void closedHandlersThatNoQuiesceHasFreed() {
        Medium.SIM.run(1, job -> {
            for (int i = 0; i < 65_536; i++) {
                ActiveMessage.register(job, "brief", _ -> {}).close();
            }
            assertThatExceptionOfType(LimitExceededException.class)
                    .isThrownBy(() -> ActiveMessage.register(job, "brief", _ -> {}))
                    .withMessageContaining("65536 closed ones that no quiesce has freed");
            job.quiesce();
            ActiveMessage.register(job, "brief", _ -> {}).close();
        });
    }

    @Test
    void teamsThatARankHelpsToMake() {
        Medium.SIM.run(128, job -> {
            if (job.rank() == 0) {
                Teams teams = Internals.rankOf(job).teams();
                for (int i = 0; i < Integer.MAX_VALUE / 128; i++) {
                    teams.newContext();
                }
                assertThatExceptionOfType(LimitExceededException.class)
                        .isThrownBy(job::duplicate)
                        .withMessageContaining("no more than 16777214 teams");
            }
        });
    }

    @Test
    void membersOfATeamThatShrinks() {
        Medium.SIM.run(1, job -> {
            Rank rank = Internals.rankOf(job);
            TeamState huge = new TeamState(
                    rank, new Members(99, 0, 8 * 16_384 + 1), rank.workers().first());
            assertThatExceptionOfType(LimitExceededException.class)
                    .isThrownBy(() -> rank.teams().shrink(huge))
                    .withMessageContainingAll("131073", "16384 bytes of yonder.message.eager");
            huge.discard();
        });
    }
}

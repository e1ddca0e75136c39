package dev.yonder.internal.bootstrap.address;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.runtime.Faults;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user sees when a rendezvous goes wrong. */
class RendezvousErrorsTest {
    /** With this many, some pairs have not met by the end of the start. */
    private static final int RANKS = 8;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RENDEZVOUS_SECRET  | horse       | yonder: yonder.rendezvous.secret must have at least 16 characters
            RENDEZVOUS_SIZE    | two         | yonder: yonder.rendezvous.size
            START_TIMEOUT      | 200ms       | yonder: rank 0 ended the job: rank 1 had not joined after
            """)
    void aFailedStartIsOneLine(Setting setting, String value, String line) throws Exception {
        try (Members members = new Members()) {
            members.start(List.of(), RendezvousSettings.onLoopback(2).with(setting, value), 0);
            assertThat(members.outputs(1).getFirst()).hasLineCount(1).startsWith(line);
        }
    }

    @Test
    void survivorsOfRankZeroReachPeersThatTheyHadNotMet() {
        assertThat(afterRankZero(RendezvousSettings.onLoopback(RANKS))).containsOnly("heard all");
    }

    @Test
    void withoutTheAddressesTheyAreToldTheSetting() {
        assertThat(afterRankZero(RendezvousSettings.onLoopback(RANKS).with(Setting.RENDEZVOUS_PREFETCH, RANKS - 1)))
                .anySatisfy(outcome -> assertThat(outcome)
                        .startsWith("rank 0 ended")
                        .endsWith("set yonder.rendezvous.prefetch=" + RANKS));
    }

    private static List<String> afterRankZero(RendezvousSettings meeting) {
        List<Job> jobs = IntStream.range(0, RANKS)
                .mapToObj(rank -> BackgroundTask.start(
                        "rank",
                        () -> Job.join(
                                meeting.with(Setting.TRANSPORT, "tcp").as(rank).options())))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        Faults.kill(jobs.getFirst());
        return jobs.stream().skip(1).map(job -> BackgroundTask.start("survivor", () -> greetAll(job))).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    private static String greetAll(Job job) throws InterruptedException {
        try (job) {
            CountDownLatch mourned = new CountDownLatch(1);
            job.onFailure(_ -> mourned.countDown());
            mourned.await();
            for (int peer = 1; peer < RANKS; peer++) {
                job.send(peer, 0, MemorySegment.NULL);
            }
            for (int peer = 1; peer < RANKS; peer++) {
                job.receive(peer, 0, MemorySegment.NULL);
            }
            return "heard all";
        } catch (PeerFailedException e) {
            return e.getMessage();
        }
    }
}

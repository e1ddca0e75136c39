package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.yonder.Entrance;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.error.JobFailedException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.address.StatusCall;
import dev.yonder.internal.runtime.Faults;
import dev.yonder.internal.security.Certificates;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code yonder status} at a job's address. */
class RemoteStatusTest {
    private final String address = Guests.freeAddress();

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "SIM")
    void showsEveryRankAndWhoHoldsUpWhom(Medium medium) {
        Guests.run(medium.options(), address, 4, job -> {
            if (job.rank() == 3) {
                assertThat(awaitStatus(address, "held up: ranks 0-2 by rank 3"))
                        .startsWith("job at " + address + ": 4 ranks, joined ")
                        .containsPattern(
                                "rank 1 \\(process " + ProcessHandle.current().pid()
                                        + ".*\\) has waited .* for the receive of a message from rank 2 with tag 7\n"
                                        + "    on rank 2, in Team.receiveBytes at .*RemoteStatusTest.java");
            } else {
                job.receiveBytes(job.rank() + 1, 7);
            }
            if (job.rank() > 0) {
                job.send(job.rank() - 1, 7, new byte[0]);
            }
        });
    }

    @Test
    void anAnswerMayBeLongerThanAFrame() {
        String name = "n".repeat(1500);
        Guests.run(Medium.TCP.options().with("yonder.message.eager", "64"), address, 2, job -> {
            if (job.rank() == 0) {
                for (int tag = 0; tag < 4; tag++) {
                    awaitStatus(address, name + tag + "', has waited");
                }
                for (int tag = 0; tag < 4; tag++) {
                    job.send(1, tag, new byte[0]);
                }
                return;
            }
            try (ExecutorService threads = Executors.newThreadPerTaskExecutor(
                    Thread.ofPlatform().name(name, 0).factory())) {
                for (int tag = 0; tag < 4; tag++) {
                    int own = tag;
                    threads.execute(() -> job.receiveBytes(0, own));
                }
            }
        });
    }

    @Test
    void aPausedRankIsNamedAndTheOthersAnswer() {
        CountDownLatch paused = new CountDownLatch(1);
        CompletableFuture<String> status = new CompletableFuture<>();
        Guests.run(Medium.TCP.options(), address, 3, job -> {
            job.barrier();
            if (job.rank() == 1) {
                Faults.withoutProgress(job, () -> {
                    paused.countDown();
                    return status.join();
                });
            } else if (job.rank() == 2) {
                paused.await();
                status.complete(status(address, Guests.SECRET));
            }
        });
        assertThat(status.join()).contains("rank 0 (process", "rank 1 has not answered in 3 s", "rank 2 (process");
    }

    @Test
    void theSurvivorsAnswerOnceTheyListenAgain() {
        CyclicBarrier joined = new CyclicBarrier(3);
        Guests.run(Medium.TCP.options(), address, 3, job -> {
            joined.await();
            if (job.rank() == 0) {
                Faults.kill(job);
                joined.await();
                return;
            }
            joined.await();
            assertThatExceptionOfType(PeerFailedException.class).isThrownBy(job::barrier);
            Team survivors = job.shrink();
            assertThat(survivors.tryAdmit(Duration.ZERO)).isEmpty();
            assertThat(status(address, Guests.SECRET))
                    .contains("rank 0 has died", "rank 1 (process", "rank 2 (process");
            survivors.barrier();
        });
    }

    @Test
    void theAddressOutlivesTheJobThatMetThere() {
        JobOptions newcomer = Medium.TCP
                .options()
                .with("yonder.rendezvous.address", address)
                .with("yonder.rendezvous.secret", Guests.SECRET)
                .with("yonder.rendezvous.newcomer", "true");
        CompletableFuture<Void> admitted =
                CompletableFuture.runAsync(() -> Job.join(newcomer).close(), task -> new Thread(task).start());
        Guests.run(Medium.TCP.options(), address, 1, job -> {
            try (Job _ = job.admit(1)) {
                job.close();
                assertThat(status(address, Guests.SECRET)).startsWith("job at " + address + ": 2 ranks");
            }
        });
        admitted.join();
        assertThatExceptionOfType(YonderException.class)
                .isThrownBy(() -> status(address, Guests.SECRET))
                .withMessageStartingWith("no job answers");
    }

    @Test
    void aJobWithItsOwnCertificatesAnswersOnlyThoseWhomItTrusts() throws GeneralSecurityException, IOException {
        Certificates ours = new Certificates();
        Map<Setting, String> asker =
                Map.of(Setting.RENDEZVOUS_ADDRESS, address, Setting.RENDEZVOUS_SECRET, Guests.SECRET);
        JobOptions options = JobOptions.defaults()
                .with("yonder.transport", "tcp")
                .with("yonder.tls", "true")
                .withSslContext(ours.trusting(ours));
        Guests.run(options, address, 2, job -> {
            if (job.rank() == 0) {
                assertThat(String.join("\n", StatusCall.ask(new Settings(asker, ours.trusting(ours)))))
                        .contains("rank 0 (process", "rank 1 (process");
                for (Settings stranger :
                        List.of(new Settings(asker), new Settings(asker, new Certificates().trusting(ours)))) {
                    assertThatExceptionOfType(YonderException.class)
                            .isThrownBy(() -> StatusCall.ask(stranger))
                            .withMessageContaining(address);
                }
            }
            job.barrier();
        });
    }

    @OnEveryMedium
    void anEntranceAnswersForAJobThatHasNoAddress(Medium medium) {
        medium.run(2, job -> {
            if (job.rank() == 1) {
                try (Entrance entrance = Entrance.open(job, "127.0.0.1:0", Guests.SECRET)) {
                    assertThat(status(entrance.address(), Guests.SECRET)).contains(": 2 ranks", "rank 1 (process");
                }
            }
            job.barrier();
        });
    }

    @Test
    void aJobThatIsStartingNamesTheRanksThatHaveNotCome() {
        JobOptions options = Guests.meeting(Medium.TCP.options(), address, 2);
        CompletableFuture<Void> first = CompletableFuture.runAsync(
                () -> Job.join(options.with("yonder.rendezvous.rank", "0")).close(), task -> new Thread(task).start());
        String seen = "";
        while (!seen.endsWith("not come yet: rank 1")) {
            try {
                seen = status(address, Guests.SECRET);
            } catch (YonderException notListeningYet) {
                assertThat(notListeningYet).hasMessageStartingWith("no job answers at " + address);
            }
        }
        assertThat(seen).startsWith("job at " + address + ": starting");
        Job.join(options.with("yonder.rendezvous.rank", "1")).close();
        first.join();
    }

    @Test
    void aFailedJobSaysWhyAndAStrangerLearnsNothing() {
        Guests.run(JobOptions.defaults(), address, 1, job -> {
            assertThatExceptionOfType(JobFailedException.class).isThrownBy(() -> job.abort(4, "no\u001b tea"));
            assertThat(status(address, Guests.SECRET)).contains("the job has failed: ", "status 4: no? tea");
            assertThatExceptionOfType(YonderException.class)
                    .isThrownBy(() -> status(address, "another secret altogether"))
                    .withMessageStartingWith("cannot ask the job at " + address)
                    .withMessageContaining("same secret");
        });
    }

    private static String awaitStatus(String address, String words) throws InterruptedException {
        while (true) {
            String status = status(address, Guests.SECRET);
            if (status.contains(words)) {
                return status;
            }
            Thread.sleep(50);
        }
    }

    private static String status(String address, String secret) {
        List<String> lines = StatusCall.ask(
                new Settings(Map.of(Setting.RENDEZVOUS_ADDRESS, address, Setting.RENDEZVOUS_SECRET, secret)));
        return String.join("\n", lines);
    }
}

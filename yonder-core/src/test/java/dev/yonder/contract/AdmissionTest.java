package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Entrance;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.collection.DistributedMap;
import dev.yonder.data.Codec;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.runtime.Faults;
import dev.yonder.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A team admits newcomers. Unless a test has guests, they are other ranks of the same job, so that every medium can carry them. */
class AdmissionTest {
    private static final String SECRET = Guests.SECRET;
    private static final Codec<String> TEXT = Codec.of(String.class);

    /** Uses a window, a handler, a map, messages and collectives, and checks each result. */
    static void exercise(Team team) {
        int size = team.size();
        int next = (team.rank() + 1) % size;
        int previous = (team.rank() + size - 1) % size;
        assertThat(team.allReduceInt(Op.SUM, team.rank())).isEqualTo(size * (size - 1) / 2);
        try (Window window = Window.allocate(team, Long.BYTES)) {
            window.putLong(next, 0, team.rank());
            window.fence();
            assertThat(window.local().get(ValueLayout.JAVA_LONG, 0)).isEqualTo(previous);
        }
        AtomicInteger handled = new AtomicInteger();
        try (ActiveMessage count = ActiveMessage.register(team, "count", _ -> handled.incrementAndGet())) {
            IntStream.range(0, size).forEach(rank -> count.send(rank, MemorySegment.NULL));
            team.quiesce();
            assertThat(handled).hasValue(size);
        }
        try (DistributedMap<String, Integer> map =
                DistributedMap.open(team, TEXT, Codec.of(Integer.class), Integer::sum)) {
            map.merge("ranks", 1);
            map.fence();
            assertThat(map.get("ranks")).isEqualTo(size);
            team.barrier();
        }
        team.send(next, 1, "from " + team.rank(), TEXT);
        assertThat(team.receive(previous, 1, TEXT)).isEqualTo("from " + previous);
    }

    private static JobOptions at(String address, JobOptions options) {
        return options.with("yonder.rendezvous.address", address).with("yonder.rendezvous.secret", SECRET);
    }

    static JobOptions newcomer(String address) {
        return at(address, JobOptions.defaults()).with("yonder.rendezvous.newcomer", "true");
    }

    static CompletableFuture<?> start(Runnable process) {
        return BackgroundTask.start("newcomer", Executors.callable(process));
    }

    @OnEveryMedium
    void twoGroupsFormOneJobAndKeepTheirOwn(Medium medium) {
        medium.run(5, job -> {
            boolean admits = job.rank() >= 2;
            Team side = job.split(admits ? 0 : 1, 0);
            try (Entrance entrance = job.rank() == 3 ? Entrance.open(job, "localhost:0", SECRET) : null) {
                String address = job.broadcast(3, entrance == null ? null : entrance.address(), TEXT);
                Job merged = admits ? side.admit(1, entrance) : side.connect(address, SECRET);
                assertThat(merged.allGather(job.rank(), Codec.of(Integer.class)))
                        .containsExactly(2, 3, 4, 0, 1);
                assertThat(merged.veterans()).isEqualTo(3);
                assertThat(job.veterans()).isZero();
                int hosts = switch (medium) {
                    case SHM -> 1;
                    case MIXED -> 2;
                    default -> 5;
                };
                assertThat(IntStream.range(0, 5).map(merged::hostOf).distinct()).hasSize(hosts);
                exercise(merged);
                exercise(side);

                Request<Received> never = job.receiveAsync(Team.ANY_SOURCE, 7, new int[1]);
                Request<Received> inTheNewJob = merged.receiveAsync(Team.ANY_SOURCE, 7, new int[1]);
                merged.send((merged.rank() + 1) % 5, 7, new int[1]);
                assertThat(Request.awaitAny(never, inTheNewJob)).isOne();
                assertThat(never.cancel()).isTrue();
                job.barrier();
            }
        });
    }

    @OnEveryMedium
    void anAdmissionThatNobodyComesToLeavesTheTeamWorking(Medium medium) {
        JobOptions options = at(Guests.freeAddress(), medium.options());
        Job.runInProcess(2, options, job -> {
            assertThat(job.tryAdmit(Duration.ZERO)).isEmpty();
            assertThatThrownBy(() -> job.admit(1, null)).hasMessage("no member of the team gave an entrance");
            exercise(job);
        });
    }

    @Test
    void aProcessJoinsWithTheAddressAndSecretAndSharesMemoryAlone() {
        String address = Guests.freeAddress();
        CompletableFuture<?> late = start(() -> {
            try (Job job = Job.join(newcomer(address))) {
                assertThat(job.rank()).isEqualTo(2);
                exercise(job);
            }
        });
        Guests.run(JobOptions.defaults(), address, 2, job -> {
            try (Job larger = job.admit(1)) {
                job.close();
                assertThat(Internals.rankOf(larger).engine().directory().transports())
                        .extracting(Transport::name)
                        .containsExactly("shm");
                exercise(larger);
            }
        });
        late.join();
    }

    @Test
    void aJobOfOneRankGrowsTwice() {
        String address = Guests.freeAddress();
        Consumer<Job> grow = start -> {
            Job job = start;
            while (job.size() < 3) {
                try (Job smaller = job) {
                    job = smaller.admit(1);
                }
            }
            try (Job full = job) {
                exercise(full);
            }
        };
        List<CompletableFuture<?>> late = List.of(
                start(() -> grow.accept(Job.join(newcomer(address)))),
                start(() -> grow.accept(Job.join(newcomer(address)))));
        Guests.run(JobOptions.defaults(), address, 1, grow::accept);
        late.forEach(CompletableFuture::join);
    }

    @Test
    void survivorsAdmitAfterRankZeroHasDied() {
        String address = Guests.freeAddress();
        CountDownLatch dead = new CountDownLatch(1);
        CompletableFuture<?> late = start(() -> {
            try (Job job = Job.join(newcomer(address))) {
                exercise(job);
            }
        });
        Guests.run(JobOptions.defaults(), address, 3, job -> {
            job.send(0, 0, new int[0]);
            if (job.rank() == 0) {
                IntStream.range(0, 3).forEach(rank -> job.receive(rank, 0, new int[0]));
                Faults.kill(job);
                dead.countDown();
                return;
            }
            dead.await();
            try (Job larger = job.shrink().admit(1)) {
                assertThat(larger.size()).isEqualTo(3);
                exercise(larger);
            }
        });
        late.join();
    }

    @Test
    void newcomersThatCannotJoinHarmNobody() {
        String address = Guests.freeAddress();
        CompletableFuture<?> late = start(() -> {
            assertThatThrownBy(() ->
                            Job.join(newcomer(address).with("yonder.rendezvous.secret", "another secret altogether")))
                    .hasMessageContaining("a newcomer cannot join at " + address)
                    .hasMessageContaining("secret");
            assertThatThrownBy(() -> Job.join(newcomer(address).with("yonder.message.eager", "1k")))
                    .hasMessageContaining("yonder.message.eager")
                    .hasMessageContaining("must be the same on every rank");
            try (Job job = Job.join(newcomer(address))) {
                exercise(job);
            }
        });
        Guests.run(JobOptions.defaults(), address, 2, job -> {
            try (Job larger = job.admit(1)) {
                exercise(larger);
            }
            assertThat(job.failedRanks()).isEmpty();
        });
        late.join();
    }

    @Test
    void eachSideSaysWhomItMissed() {
        String address = Guests.freeAddress();
        assertThatThrownBy(() -> Job.join(newcomer(address).with("yonder.start.timeout", "300ms")))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageContaining("the job at " + address + " had not admitted this rank (no member has answered");
        Job.runInProcess(
                2,
                at(address, JobOptions.defaults()).with("yonder.start.timeout", "50ms"),
                job -> assertThatThrownBy(() -> job.admit(2))
                        .isInstanceOf(WaitTimeoutException.class)
                        .hasMessageStartingWith("0 of 2 newcomers had come to " + address));
        Job.runInProcess(
                1, job -> assertThatThrownBy(() -> job.admit(1)).hasMessageContaining("YONDER_RENDEZVOUS_ADDRESS"));
    }

    @OnEveryMedium
    void aMembersDeathEndsTheWaitForNewcomers(Medium medium) {
        JobOptions options = at(Guests.freeAddress(), medium.options());
        CompletableFuture<Job> victim = new CompletableFuture<>();
        Job.runInProcess(3, options, job -> {
            if (job.rank() == 2) {
                victim.complete(job);
            } else if (job.rank() == 0) {
                var _ = start(() -> {
                    while (!Faults.waitsFor(job, "1 newcomer at")) {
                        LockSupport.parkNanos(1_000_000);
                    }
                    Faults.kill(victim.join());
                });
            }
            assertThatThrownBy(() -> job.admit(1)).isInstanceOf(PeerFailedException.class);
            exercise(job.shrink());
        });
    }
}

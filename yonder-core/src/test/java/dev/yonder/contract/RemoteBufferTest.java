package dev.yonder.contract;

import static dev.yonder.contract.Buffers.LARGE;
import static dev.yonder.contract.Buffers.NOTHING;
import static dev.yonder.contract.Buffers.assertHolds;
import static dev.yonder.contract.Buffers.assertNothingIsLeft;
import static dev.yonder.contract.Buffers.assertUntouched;
import static dev.yonder.contract.Buffers.bufferOf;
import static dev.yonder.contract.Buffers.filled;
import static dev.yonder.contract.Buffers.zeros;
import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.LocalBuffer;
import dev.yonder.RemoteBuffer;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.ZeroCopyProbe;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.PeerFailedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RemoteBufferTest {
    private static LocalBuffer buffer(Job job, boolean pooled, int bytes) {
        return pooled ? LocalBuffer.allocate(job, bytes) : LocalBuffer.expose(job, zeros(bytes));
    }

    /** Every kind of memory at both ends, between ranks of one host, of two, and within a rank. */
    private static void moveEveryWay(Job job) {
        for (int bytes : new int[] {0, 5, LARGE}) {
            for (int kinds = 0; kinds < 4; kinds++) {
                for (int step = 0; step < job.size(); step++) {
                    try (LocalBuffer own = buffer(job, kinds % 2 == 0, bytes);
                            LocalBuffer local = buffer(job, kinds < 2, bytes)) {
                        getAndPut(job, own, local.memory(), step);
                    }
                }
            }
        }
        assertNothingIsLeft(job);
    }

    private static void getAndPut(Job job, LocalBuffer own, MemorySegment local, int step) {
        int holder = (job.rank() + step) % job.size();
        int owner = Math.floorMod(job.rank() - step, job.size());
        own.memory().copyFrom(random(job.rank() + step, (int) local.byteSize()));
        job.send(holder, 0, own.descriptor());
        RemoteBuffer remote = bufferOf(job, owner);
        assertThat(remote.owner()).isEqualTo(owner);
        remote.get(local);
        assertHolds(local, owner + step);
        remote.put(local.copyFrom(random(-job.rank() - 1, (int) local.byteSize())));
        local.fill((byte) 0);
        Request.awaitAll(own.nextGet(holder), own.nextPut(holder));
        assertHolds(own.memory(), -holder - 1);
    }

    @OnEveryMedium
    void getsAndPutsMoveEveryByte(Medium medium) {
        medium.run(medium == Medium.MIXED ? 3 : 2, RemoteBufferTest::moveEveryWay);
    }

    @Test
    void worksWithoutCrossMemoryAttachAndAlone() {
        Job.runInProcess(2, Medium.SHM.options().with("yonder.shm.readv", "false"), RemoteBufferTest::moveEveryWay);
        Job.runInProcess(1, RemoteBufferTest::moveEveryWay);
    }

    @OnEveryMedium
    void rangesMoveFromAndToHeapAndConfinedMemoryAndCountForQuiesce(Medium medium) {
        medium.run(2, job -> {
            try (LocalBuffer own = LocalBuffer.expose(job, zeros(LARGE));
                    Arena confined = Arena.ofConfined()) {
                job.send(1 - job.rank(), 0, own.descriptor());
                RemoteBuffer remote = bufferOf(job, 1 - job.rank());
                MemorySegment data = random(1, 200_000);
                for (int i = 0; i < 200; i++) {
                    remote.putAsync(7 + i * 1000L, data.asSlice(i * 1000L, 1000));
                }
                job.quiesce();
                assertHolds(own.memory().asSlice(7, 200_000), 1);
                assertUntouched(own.memory().asSlice(0, 7));
                assertUntouched(own.memory().asSlice(200_007));
                MemorySegment mine = confined.allocate(200_000);
                remote.get(7, mine);
                assertHolds(mine, 1);
                MemorySegment heap = MemorySegment.ofArray(new byte[200_000]);
                remote.getAsync(7, heap);
                job.quiesce();
                assertHolds(heap, 1);
            }
        });
    }

    @OnEveryMedium
    void staleReleasedAndForgedDescriptorsTouchNoMemory(Medium medium) {
        // In so small a pool a closed block is used again at once.
        Job.runInProcess(2, medium.options().with("yonder.buffer.pool", "" + 2 * LARGE), job -> {
            if (job.rank() == 1) {
                for (int i = 0; i < 6; i++) {
                    RemoteBuffer remote = bufferOf(job, 0);
                    MemorySegment into = zeros(LARGE);
                    assertThatIllegalStateException()
                            .isThrownBy(() -> remote.get(0, into.asSlice(0, 100_000)))
                            .withMessageContaining("rank 0 has no buffer with this descriptor");
                    assertThatIllegalStateException().isThrownBy(() -> remote.put(filled(2, 100_000)));
                    assertUntouched(into);
                }
                job.barrier();
                return;
            }
            LocalBuffer closed = LocalBuffer.allocate(job, LARGE);
            MemorySegment stale = closed.descriptor();
            long address = closed.memory().address();
            closed.close();
            LocalBuffer live = LocalBuffer.allocate(job, LARGE);
            assertThat(live.memory().copyFrom(random(1, LARGE)).address()).isEqualTo(address);
            job.send(1, 0, stale);
            for (int word = 1; word < 4; word++) {
                MemorySegment forged = live.descriptor();
                forged.setAtIndex(ValueLayout.JAVA_LONG, word, longAt(forged, word) + 1);
                job.send(1, 0, forged);
            }
            LocalBuffer once = LocalBuffer.expose(job, live.memory(), LocalBuffer.Option.ONCE);
            MemorySegment used = once.descriptor();
            RemoteBuffer.of(job, used).get(zeros(LARGE));
            job.send(1, 0, used);
            MemorySegment freed;
            try (Arena arena = Arena.ofShared()) {
                freed = LocalBuffer.expose(job, arena.allocate(LARGE)).descriptor();
            }
            job.send(1, 0, freed);
            job.barrier();
            assertHolds(live.memory(), 1);
        });
    }

    @Test
    void misuseThrowsAtTheCaller() {
        Job.runInProcess(1, JobOptions.defaults().with("yonder.buffer.pool", "1m"), job -> {
            LocalBuffer buffer = LocalBuffer.expose(job, filled(1, 100).asReadOnly());
            RemoteBuffer remote = RemoteBuffer.of(job, buffer.descriptor());
            MemorySegment small = zeros(99);
            assertThatIndexOutOfBoundsException()
                    .isThrownBy(() -> remote.get(small))
                    .withMessageContaining("room for 99");
            assertThatIndexOutOfBoundsException().isThrownBy(() -> remote.getAsync(2, small));
            assertThatIndexOutOfBoundsException().isThrownBy(() -> remote.get(-1, small));
            assertThatIndexOutOfBoundsException().isThrownBy(() -> remote.put(zeros(101)));
            assertUntouched(small);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> remote.put(small))
                    .withMessageContaining("read-only");
            assertThatIllegalArgumentException().isThrownBy(() -> RemoteBuffer.of(job, zeros(32)));
            assertThatIllegalArgumentException().isThrownBy(() -> RemoteBuffer.of(job, zeros(31)));
            assertThatIllegalArgumentException().isThrownBy(() -> LocalBuffer.expose(job, longs(1)));
            assertThatIllegalArgumentException().isThrownBy(() -> LocalBuffer.allocate(job, -1));
            try (Arena confined = Arena.ofConfined()) {
                assertThatIllegalArgumentException().isThrownBy(() -> LocalBuffer.expose(job, confined.allocate(8)));
                assertThatIllegalArgumentException().isThrownBy(() -> remote.getAsync(confined.allocate(100)));
            }
            List<LocalBuffer> quarters = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                quarters.add(LocalBuffer.allocate(job, 1 << 18));
            }
            assertThatExceptionOfType(LimitExceededException.class)
                    .isThrownBy(() -> LocalBuffer.allocate(job, 1))
                    .withMessageContaining("yonder.buffer.pool");
            List.of(0, 2, 1, 3, 3).forEach(i -> quarters.get(i).close());
            assertThat(LocalBuffer.allocate(job, 1 << 20).memory().byteSize()).isEqualTo(1 << 20);
            assertThatIllegalStateException().isThrownBy(quarters.getFirst()::memory);
        });
    }

    @Test
    void eachTransferCompletesOnceAndOptionsSayWhenABufferIsRegistered() {
        Job.runInProcess(1, job -> {
            LocalBuffer lazy = LocalBuffer.expose(job, zeros(8), LocalBuffer.Option.LAZY);
            assertThat(lazy.isRegistered()).isFalse();
            RemoteBuffer remote = RemoteBuffer.of(job, lazy.descriptor());
            assertThat(lazy.isRegistered()).isTrue();
            Request<Void> before = lazy.nextGet(0);
            remote.get(zeros(8));
            remote.get(zeros(8));
            Request.awaitAll(before, lazy.nextGet(0), lazy.nextGet(Team.ANY_SOURCE), lazy.nextGet(Team.ANY_SOURCE));
            Request<Void> third = lazy.nextGet(0);
            Request<Void> put = lazy.nextPut(0);
            assertThat(third.test() || put.test()).isFalse();
            assertThat(put.cancel()).isTrue();
            lazy.close();
            assertThatIllegalStateException().isThrownBy(third::await).withMessageContaining("closed");

            LocalBuffer once = LocalBuffer.allocate(job, 8, LocalBuffer.Option.ONCE);
            RemoteBuffer.of(job, once.descriptor()).put(longs(42));
            once.nextPut(0).await();
            assertThat(once.isRegistered()).isFalse();
            assertThat(longAt(once.memory(), 0)).isEqualTo(42);
            assertThatIllegalStateException().isThrownBy(once.nextPut(0)::await);
            assertNothingIsLeft(job);
        });
    }

    @OnEveryMedium
    void aBufferThatNobodyRefersToSurvivesACollection(Medium medium) {
        medium.run(2, job -> {
            job.send(
                    1 - job.rank(), 0, LocalBuffer.expose(job, filled(1, LARGE)).descriptor());
            System.gc();
            RemoteBuffer remote = bufferOf(job, 1 - job.rank());
            MemorySegment into = zeros(LARGE);
            remote.get(into);
            assertHolds(into, 1);
        });
    }

    @OnEveryMedium
    void takingMemoryAwayInMidTransferGivesRightDataOrAnException(Medium medium) {
        medium.run(2, job -> {
            for (int round = 0; round < 12; round++) {
                Arena arena = Arena.ofShared();
                if (job.rank() == 0) {
                    LocalBuffer own = round % 3 == 0
                            ? LocalBuffer.allocate(job, LARGE)
                            : LocalBuffer.expose(job, arena.allocate(LARGE));
                    own.memory().copyFrom(random(round, LARGE));
                    job.send(1, 0, own.descriptor());
                    job.barrier();
                    if (round % 3 == 1) {
                        ZeroCopyProbe.frozen(job, arena::close);
                    } else if (round % 3 == 0) {
                        own.close();
                        try (LocalBuffer reused = LocalBuffer.allocate(job, LARGE)) {
                            reused.memory().fill((byte) 7);
                            job.quiesce();
                            assertThat(reused.memory().mismatch(zeros(LARGE).fill((byte) 7)))
                                    .isEqualTo(-1);
                        }
                    }
                    job.quiesce();
                    own.close();
                } else {
                    transferWhileMemoryGoes(job, arena, round);
                }
            }
            assertNothingIsLeft(job);
        });
    }

    private static void transferWhileMemoryGoes(Job job, Arena arena, int round) {
        RemoteBuffer remote = bufferOf(job, 0);
        MemorySegment into = arena.allocate(LARGE);
        Request<Void> put = remote.putAsync(filled(round, round % 2 * LARGE));
        Request<Void> get = remote.getAsync(into);
        job.barrier();
        if (round % 3 == 2) {
            ZeroCopyProbe.frozen(job, arena::close);
        }
        for (Request<Void> request : List.of(put, get)) {
            Throwable failure = catchThrowable(request::await);
            if (failure != null) {
                assertThat(failure).hasMessageContaining("closed");
            } else if (request == get && into.scope().isAlive()) {
                assertHolds(into, round);
            }
        }
        if (round % 3 == 0) {
            job.quiesce();
        }
        job.quiesce();
    }

    @OnEveryMedium
    void aDeathFailsEachPendingCompletion(Medium medium) {
        medium.run(2, job -> {
            LocalBuffer own = LocalBuffer.allocate(job, LARGE);
            job.send(1 - job.rank(), 0, own.descriptor());
            RemoteBuffer remote = bufferOf(job, 1 - job.rank());
            if (job.rank() == 1) {
                job.receive(0, 1, NOTHING);
                ZeroCopyProbe.kill(job);
                return;
            }
            List<Request<Void>> pending = new ArrayList<>(List.of(own.nextGet(1), own.nextPut(Team.ANY_SOURCE)));
            MemorySegment local = zeros(LARGE);
            List<Request<Void>> earlier = new ArrayList<>();
            // Requests wait in line, so the last of these cannot start before the message behind them has killed the
            // peer.
            ZeroCopyProbe.frozen(job, () -> {
                for (int i = 0; i < 5000; i++) {
                    earlier.add(remote.getAsync(local));
                }
                pending.addAll(List.of(remote.getAsync(local), remote.putAsync(local)));
                job.sendAsync(1, 1, NOTHING);
            });
            pending.forEach(request -> assertThatExceptionOfType(PeerFailedException.class)
                    .isThrownBy(request::await)
                    .withMessageContaining("rank 1"));
            assertThatExceptionOfType(PeerFailedException.class).isThrownBy(() -> remote.get(local));
            own.close();
            // Those that a network device had begun end only when it has let go of their memory.
            earlier.forEach(request -> assertThat(catchThrowable(request::await))
                    .matches(thrown -> thrown == null || thrown instanceof PeerFailedException));
            assertThat(ZeroCopyProbe.records(job)).isZero();
        });
    }

    @Test
    void aWaitForARankThatLeftThrows() {
        Medium.SHM.run(2, job -> {
            if (job.rank() == 0) {
                assertThatExceptionOfType(PeerFailedException.class)
                        .isThrownBy(LocalBuffer.allocate(job, 8).nextGet(1)::await)
                        .withMessageContaining("left the job");
            }
        });
    }

    @Test
    @Tag("soak")
    void aMillionTransfersLeaveNothingBehind() {
        int batch = 500;
        // A block that was not given back would exhaust this pool within a few batches.
        Job.runInProcess(2, Medium.SHM.options().with("yonder.buffer.pool", "128k"), job -> {
            MemorySegment descriptors = zeros((long) batch * LocalBuffer.DESCRIPTOR_BYTES);
            MemorySegment theirs = zeros(descriptors.byteSize());
            MemorySegment values = zeros((long) batch * Long.BYTES);
            for (long first = 0; first < 500_000; first += batch) {
                List<LocalBuffer> buffers = new ArrayList<>();
                for (int i = 0; i < batch; i++) {
                    LocalBuffer buffer = LocalBuffer.allocate(job, Long.BYTES, LocalBuffer.Option.ONCE);
                    buffer.memory().set(ValueLayout.JAVA_LONG, 0, first + i);
                    descriptors.asSlice(32L * i).copyFrom(buffer.descriptor());
                    buffers.add(buffer);
                }
                job.sendAndReceive(1 - job.rank(), 0, descriptors, 1 - job.rank(), 0, theirs);
                for (int i = 0; i < batch; i++) {
                    RemoteBuffer.of(job, theirs.asSlice(32L * i, 32)).getAsync(values.asSlice(8L * i, 8));
                }
                assertNothingIsLeft(job);
                assertThat(values.mismatch(
                                longs(LongStream.range(first, first + batch).toArray())))
                        .isEqualTo(-1);
                buffers.forEach(LocalBuffer::close);
                job.barrier();
            }
        });
    }
}

package dev.yonder.internal.transport.fabric;

import static dev.yonder.internal.transport.Rig.nativeCopy;
import static dev.yonder.internal.transport.Rig.randomBytes;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rank 0's device reaches memory of rank 1's own, and stops when that is taken back. {@link Suite} runs this. */
class ExposedChecks {
    private static final int BYTES = 1 << 18;

    /** How rank 1's memory gets into a window, and out of it. */
    enum Way {
        EXPOSE_AND_CLOSE,
        ATTACH_AND_DETACH,
        ATTACH_AND_CLOSE,
        EXPOSE_AND_CLOSE_THE_ARENA
    }

    /** Rank 1's memory starts at the base, and rank 0 has its key. */
    private record Scene(Way way, Arena arena, MemorySegment memory, Window window, long base)
            implements AutoCloseable {
        /** The memory outlives its arena, so that a late write would show. */
        @SuppressWarnings("restricted")
        static Scene of(Job job, Way way) {
            Arena arena = Arena.ofShared();
            MemorySegment memory = Arena.ofAuto().allocate(BYTES, Long.BYTES);
            MemorySegment lent = memory.reinterpret(arena, null);
            boolean attached = way == Way.ATTACH_AND_DETACH || way == Way.ATTACH_AND_CLOSE;
            Window window = attached ? Window.dynamic(job) : Window.expose(job, lent);
            long base = job.allReduceLong(Op.SUM, attached && job.rank() == 1 ? window.attach(lent) : 0);
            if (job.rank() == 0) {
                // The key travels ahead of the answer.
                window.getLong(1, base);
            }
            job.barrier();
            return new Scene(way, arena, memory, window, base);
        }

        void takeBack() {
            switch (way) {
                case EXPOSE_AND_CLOSE, ATTACH_AND_CLOSE -> window.close();
                case ATTACH_AND_DETACH -> window.detach(base);
                case EXPOSE_AND_CLOSE_THE_ARENA -> arena.close();
            }
        }

        @Override
        public void close() {
            window.close();
            if (arena.scope().isAlive()) {
                arena.close();
            }
        }
    }

    private static int registrations(Job job) {
        return entries(job).size();
    }

    private static List<RegistrationCache.Entry> entries(Job job) {
        FabricTransport transport = (FabricTransport) PathChecks.transports(job).getFirst();
        return Internals.rankOf(job).engine().locked(transport.lane().registrations::entries);
    }

    private static long framesToPutAndGetBack(Job job, Window window, long base) {
        MemorySegment sent = nativeCopy(randomBytes(1, BYTES));
        MemorySegment back = MemorySegment.ofArray(new byte[BYTES]);
        long before = Faults.framesSent(job, _ -> true);
        window.put(1, base, sent);
        window.flush(1);
        for (long at = 0; at < 40 * Long.BYTES; at += Long.BYTES) {
            assertThat(window.getLong(1, base + at)).isEqualTo(sent.get(JAVA_LONG.withByteAlignment(1), at));
        }
        window.get(1, base, back);
        assertThat(back.mismatch(sent)).isEqualTo(-1);
        return Faults.framesSent(job, _ -> true) - before;
    }

    @ParameterizedTest
    @EnumSource
    void theDeviceServesUntilTheMemoryIsTakenBackAndThenCallsThrow(Way way) {
        Job.runInProcess(2, Fabric.AS_DEVICE, job -> {
            try (Scene scene = Scene.of(job, way)) {
                if (job.rank() == 0) {
                    assertThat(framesToPutAndGetBack(job, scene.window, scene.base))
                            .isLessThan(5);
                }
                job.barrier();
                if (job.rank() == 1) {
                    assertThat(scene.memory.mismatch(nativeCopy(randomBytes(1, BYTES))))
                            .isEqualTo(-1);
                    assertThat(registrations(job)).isEqualTo(1);
                    scene.takeBack();
                    assertThat(registrations(job)).isZero();
                }
                job.barrier();
                if (job.rank() == 0) {
                    assertThatThrownBy(() -> scene.window.getLong(1, scene.base))
                            .hasMessageContaining("rank 1 refused");
                    scene.window.putLong(1, scene.base, 1);
                    assertThatThrownBy(() -> scene.window.flush(1)).hasMessageContaining("rank 1 refused");
                }
                job.barrier();
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void putsThatRaceWithTheEndLandBeforeItOrThrow(Way way) {
        Job.runInProcess(2, Fabric.AS_DEVICE, job -> {
            for (int round = 0; round < 5; round++) {
                try (Scene scene = Scene.of(job, way)) {
                    long confirmed = job.rank() == 0 ? putUntilRefused(scene) : 0;
                    long last = 0;
                    if (job.rank() == 1) {
                        Faults.await(() -> scene.memory.get(JAVA_LONG, BYTES - Long.BYTES) > 1);
                        scene.takeBack();
                        last = scene.memory.get(JAVA_LONG, BYTES - Long.BYTES);
                        scene.memory.fill((byte) 0);
                    }
                    confirmed = job.allReduceLong(Op.SUM, confirmed);
                    if (job.rank() == 1) {
                        assertThat(last).isBetween(confirmed, confirmed + 1);
                        assertThat(scene.memory.toArray(JAVA_LONG)).containsOnly(0);
                    }
                }
            }
        });
    }

    /** Gives the value of the last put that was flushed. */
    private static long putUntilRefused(Scene scene) {
        MemorySegment data = Arena.ofAuto().allocate(BYTES, Long.BYTES).fill((byte) 1);
        for (long value = 1; ; value++) {
            data.set(JAVA_LONG, BYTES - Long.BYTES, value);
            Throwable refusal = catchThrowable(() -> {
                scene.window.put(1, scene.base, data);
                scene.window.flush(1);
            });
            if (refusal != null) {
                assertThat(refusal).hasMessageContaining("rank 1 refused");
                return value - 1;
            }
        }
    }

    @Test
    void eachRegionOfADynamicWindowHasItsKeyAlsoAtAnAddressThatIsReused() {
        Job.runInProcess(2, Fabric.AS_DEVICE, job -> {
            MemorySegment memory = Arena.ofAuto().allocate(2 * BYTES, Long.BYTES);
            long start = job.allReduceLong(Op.SUM, job.rank() == 1 ? memory.address() : 0);
            try (Window window = Window.dynamic(job)) {
                for (int round = 0; round < 2; round++) {
                    long[] own = {window.attach(memory.asSlice(0, BYTES)), window.attach(memory.asSlice(BYTES))};
                    job.barrier();
                    for (long base = start; job.rank() == 0 && base < start + 2 * BYTES; base += BYTES) {
                        window.getLong(1, base);
                        assertThat(framesToPutAndGetBack(job, window, base)).isLessThan(5);
                    }
                    if (job.rank() == 0) {
                        assertThatThrownBy(() -> window.get(1, start + BYTES - Long.BYTES, new long[2]))
                                .isInstanceOf(IndexOutOfBoundsException.class);
                    }
                    job.barrier();
                    window.detach(own[0]);
                    window.detach(own[1]);
                }
            }
        });
    }

    @Test
    void aCloseThatIsInterruptedWhileAHolderIsPausedStillEndsTheRegistration() {
        CompletableFuture<Void> standing = new CompletableFuture<>();
        CompletableFuture<Void> closed = new CompletableFuture<>();
        Job.runInProcess(2, Fabric.AS_DEVICE, job -> {
            try (Scene scene = Scene.of(job, Way.EXPOSE_AND_CLOSE)) {
                if (job.rank() == 0) {
                    Faults.pauseUntil(job, () -> standing.complete(null), closed);
                } else {
                    standing.join();
                    try {
                        Thread.currentThread().interrupt();
                        assertThatThrownBy(scene::takeBack)
                                .isInstanceOf(WaitInterruptedException.class)
                                .hasMessageContaining("rank 0 to give up its key");
                        assertThat(Thread.interrupted()).isTrue();
                        assertThat(registrations(job)).isZero();
                    } finally {
                        closed.complete(null);
                    }
                }
                job.barrier();
                if (job.rank() == 0) {
                    assertThatIllegalStateException().isThrownBy(() -> scene.window.getLong(1, 0));
                }
                job.barrier();
            }
        });
    }

    @Test
    void aDeadHolderIsNotWaitedFor() {
        Job.runInProcess(2, Fabric.AS_DEVICE, job -> {
            Scene scene = Scene.of(job, Way.EXPOSE_AND_CLOSE);
            if (job.rank() == 0) {
                job.receive(1, 0, MemorySegment.NULL);
                Faults.kill(job);
            } else {
                job.send(0, 0, MemorySegment.NULL);
                scene.close();
                assertThat(registrations(job)).isZero();
            }
        });
    }

    @Test
    void anEvictedHoldersKeyEndsAndTheOthersGetANewOne() {
        CompletableFuture<Void> standing = new CompletableFuture<>();
        CompletableFuture<Void> evicted = new CompletableFuture<>();
        Job.runInProcess(3, Fabric.AS_DEVICE, job -> {
            Scene scene = Scene.of(job, Way.EXPOSE_AND_CLOSE);
            if (job.rank() == 2) {
                scene.window.getLong(1, 0);
                job.send(1, 0, MemorySegment.NULL);
                job.receive(1, 0, MemorySegment.NULL);
                scene.window.getLong(1, 0);
                assertThat(framesToPutAndGetBack(job, scene.window, 0)).isLessThan(5);
                job.send(1, 0, MemorySegment.NULL);
            } else if (job.rank() == 1) {
                job.receive(2, 0, MemorySegment.NULL);
                standing.join();
                List<RegistrationCache.Entry> before = entries(job);
                try {
                    job.evict(0);
                } finally {
                    evicted.complete(null);
                }
                assertThat(entries(job)).doesNotContainAnyElementsOf(before);
                job.send(2, 0, MemorySegment.NULL);
                job.receive(2, 0, MemorySegment.NULL);
            } else {
                Faults.pauseUntil(job, () -> standing.complete(null), evicted);
                Faults.kill(job);
            }
        });
    }

    @Test
    void softwareThatStandsInForADeviceGetsNoKey() {
        Job.runInProcess(2, Fabric.FORCED.with(Fabric.RDMA.key(), "false"), job -> {
            try (Scene scene = Scene.of(job, Way.EXPOSE_AND_CLOSE)) {
                assertThat(job.rank() == 0 ? framesToPutAndGetBack(job, scene.window, 0) > 40 : registrations(job) == 0)
                        .isTrue();
                job.barrier();
            }
        });
    }
}

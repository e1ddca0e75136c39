package dev.yonder.cuda;

import static dev.yonder.cuda.Bytes.LARGE;
import static dev.yonder.cuda.Bytes.SMALL;
import static dev.yonder.cuda.Bytes.assertHolds;
import static dev.yonder.cuda.Bytes.awaitTrue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.GpuBuffer;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.error.GpuException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transfers whose driver, peer or thread fails midway. The stand-in stops the copies at the step in question. */
@Tag("cluster")
class FailuresTest {
    private static final String TO_HOST = "cuMemcpyDtoHAsync_v2";
    private static final String TO_DEVICE = "cuMemcpyHtoDAsync_v2";

    private final StandIn standIn = StandIn.BUILT;
    private final Driver driver = standIn.driver();

    @OnEveryMedium
    void aSendersErrorReachesItsReceiver(Medium medium) {
        new Bed(driver, medium).run(2, (job, gpu) -> {
            GpuBuffer buffer = Bytes.on(gpu, Bytes.random(LARGE, job.rank()));
            job.barrier();
            if (job.rank() == 0) {
                for (int round = 0; round < 2; round++) {
                    standIn.fail(TO_HOST, 2, StandIn.ILLEGAL_ADDRESS);
                    assertThatThrownBy(() -> job.send(1, 0, buffer))
                            .isInstanceOf(GpuException.class)
                            .hasMessageStartingWith("cuMemcpyDtoHAsync failed with CUDA_ERROR_ILLEGAL_ADDRESS");
                }
                job.send(1, 0, buffer);
            } else {
                assertThatThrownBy(() -> job.receiveBytes(0, 0))
                        .hasMessageContainingAll("rank 0 could not send", "CUDA_ERROR_ILLEGAL_ADDRESS");
                assertThatThrownBy(() -> job.receive(0, 0, buffer)).isInstanceOf(YonderException.class);
                job.receive(0, 0, buffer);
                assertHolds(buffer, Bytes.random(LARGE, 0));
            }
        });
    }

    @OnEveryMedium
    void aReceiversErrorLeavesTheMessage(Medium medium) {
        new Bed(driver, medium).run(2, (job, gpu) -> {
            for (int round = 0; round < 6; round++) {
                MemorySegment data = Bytes.random(round < 4 ? LARGE : SMALL, round);
                if (job.rank() == 0) {
                    GpuBuffer onGpu = Bytes.on(gpu, data);
                    job.barrier();
                    (round % 4 < 2 ? job.sendAsync(1, 0, onGpu) : job.sendAsync(1, 0, data)).await();
                } else {
                    GpuBuffer into = gpu.allocate(data.byteSize());
                    job.barrier();
                    standIn.fail(TO_DEVICE, round < 4 ? 2 : 0, StandIn.ILLEGAL_ADDRESS);
                    assertThatThrownBy(() -> job.receive(0, 0, into)).isInstanceOf(GpuException.class);
                    if (round % 2 == 0) {
                        assertHolds(MemorySegment.ofArray(job.receiveBytes(0, 0)), data);
                    } else {
                        job.receive(0, 0, into);
                        assertHolds(into, data);
                    }
                }
                job.barrier();
            }
        });
    }

    /** The first receive is into host memory, and its fetch goes on without it, or into the GPU, and starts anew. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTimeLimitLeavesAMessageThatStandsStill(boolean firstOnHost) {
        driver.run(2, (job, gpu) -> {
            GpuBuffer buffer = Bytes.on(gpu, Bytes.filled(LARGE, 1));
            job.barrier();
            if (job.rank() == 0) {
                try (BusyStream busy = new BusyStream(driver, job)) {
                    Request<?> send = job.sendAsync(1, 0, busy.fill(buffer, 2));
                    job.barrier();
                    busy.letGo();
                    send.await();
                }
                return;
            }
            job.probe(0, 0);
            assertThatThrownBy(() -> {
                        if (firstOnHost) {
                            job.receive(0, 0, Bytes.filled(LARGE, 0), Duration.ofMillis(1));
                        } else {
                            job.receive(0, 0, buffer, Duration.ofMillis(1));
                        }
                    })
                    .isInstanceOf(WaitTimeoutException.class);
            job.barrier();
            job.receive(0, 0, buffer);
            assertHolds(buffer, Bytes.filled(LARGE, 2));
        });
    }

    @Test
    void aReceiverThatGivesUpAndLeavesEndsTheSend() {
        driver.run(2, (job, gpu) -> {
            GpuBuffer buffer = gpu.allocate(LARGE);
            if (job.rank() == 0) {
                assertThatThrownBy(() -> job.send(1, 0, buffer)).isInstanceOf(PeerFailedException.class);
            } else {
                standIn.fail(TO_DEVICE, 2, StandIn.ILLEGAL_ADDRESS);
                assertThatThrownBy(() -> job.receive(0, 0, buffer)).isInstanceOf(GpuException.class);
            }
        });
    }

    @Test
    void aSendThatFailsUndoesTheReceiveBesideIt() {
        driver.run(2, (job, gpu) -> {
            if (job.rank() == 1) {
                job.probe(0, 0);
                job.send(0, 0, Bytes.random(SMALL, 1));
                return;
            }
            assertThatThrownBy(() -> job.sendAndReceive(1, 0, gpu.allocate(LARGE), 1, 0, gpu.allocate(LARGE)))
                    .isInstanceOf(PeerFailedException.class);
            assertHolds(MemorySegment.ofArray(job.receiveBytes(1, 0)), Bytes.random(SMALL, 1));
        });
    }

    @Test
    void aSmallAsyncSendThatFailsLetsLaterOnesThrough() {
        driver.run(1, (job, gpu) -> {
            GpuBuffer data = gpu.allocate(SMALL);
            standIn.fail("cuMemHostRegister_v2", 0, StandIn.OUT_OF_MEMORY);
            Request<?> failing = job.sendAsync(0, 0, data);
            job.send(0, 0, Bytes.filled(1, 3));
            assertThatThrownBy(failing::await)
                    .hasMessageStartingWith("cuMemHostRegister failed with CUDA_ERROR_OUT_OF");
            assertThat(job.receiveBytes(0, 0)).containsExactly(3);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anErrorBeforeACollectiveBreaksTheTeamOnAll(boolean async) {
        Reduction sum = new Reduction.Predefined(Op.SUM, DataType.INT);
        driver.run(2, (job, gpu) -> {
            Team team = job.duplicate();
            if (job.rank() == 0) {
                GpuBuffer data = gpu.allocate(SMALL);
                standIn.fail(TO_HOST, 0, StandIn.ILLEGAL_ADDRESS);
                assertThatThrownBy(() -> {
                            if (async) {
                                team.allReduceAsync(sum, data, data).await();
                            } else {
                                team.allReduce(sum, data, data);
                            }
                        })
                        .hasMessageContaining("CUDA_ERROR_ILLEGAL_ADDRESS");
            } else {
                assertThatThrownBy(() -> team.allReduce(Op.SUM, new int[SMALL / Integer.BYTES]))
                        .hasMessageContainingAll("rank 0 gave up", "CUDA_ERROR_ILLEGAL_ADDRESS");
            }
            assertThatThrownBy(team::barrier).isInstanceOf(YonderException.class);
            assertThat(team.shrink().allReduceInt(Op.SUM, 1)).isEqualTo(2);
        });
    }

    @OnEveryMedium
    void anInterruptedSendGoesOnFromACopy(Medium medium) {
        CompletableFuture<Thread> sender = new CompletableFuture<>();
        new Bed(driver, medium).run(2, (job, gpu) -> {
            GpuBuffer buffer = Bytes.on(gpu, Bytes.random(LARGE, job.rank()));
            if (job.rank() == 0) {
                sender.complete(Thread.currentThread());
                assertThatThrownBy(() -> job.send(1, 0, buffer)).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                buffer.close();
                job.barrier();
            } else {
                job.probe(0, 0);
                sender.get().interrupt();
                job.barrier();
                job.receive(0, 0, buffer);
                assertHolds(buffer, Bytes.random(LARGE, 0));
            }
        });
    }

    @Test
    void anInterruptedExchangeWhoseSendCannotGoOnThrowsAndKeepsWhatCame() {
        driver.run(2, (job, gpu) -> {
            GpuBuffer buffer = gpu.allocate(LARGE);
            if (job.rank() == 1) {
                job.send(0, 1, new byte[0]);
                job.barrier();
                job.barrier();
                assertThatThrownBy(() -> job.receive(0, 0, buffer)).hasMessageContaining("took the message back");
                return;
            }
            GpuBuffer nothing = gpu.allocate(1);
            job.probe(1, 1);
            job.barrier();
            Thread caller = Thread.currentThread();
            Thread.startVirtualThread(() -> {
                awaitTrue(() -> Faults.waitsFor(job, "to take a message"));
                standIn.fail(TO_HOST, 0, StandIn.OUT_OF_MEMORY);
                caller.interrupt();
            });
            assertThatThrownBy(() -> job.sendAndReceive(1, 0, buffer, 1, 1, nothing))
                    .isInstanceOf(GpuException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(job.tryProbe(1, 1, Duration.ZERO)).isPresent();
            job.barrier();
        });
    }

    @OnEveryMedium
    void aHostSenderMayBeInterruptedAtAnyPiece(Medium medium) {
        int bytes = 20 * Driver.PIECE;
        CompletableFuture<Thread> sender = new CompletableFuture<>();
        new Bed(driver, medium).run(2, (job, gpu) -> {
            for (int piece = 0; piece < 8; piece++) {
                if (job.rank() == 0) {
                    sender.complete(Thread.currentThread());
                    try (Arena arena = Arena.ofConfined()) {
                        MemorySegment data = arena.allocate(bytes).copyFrom(Bytes.random(bytes, piece));
                        assertThatThrownBy(() -> job.send(1, 0, data)).isInstanceOf(WaitInterruptedException.class);
                        data.fill((byte) 0);
                    }
                    assertThat(Thread.interrupted()).isTrue();
                    job.barrier();
                    continue;
                }
                GpuBuffer into = gpu.allocate(bytes);
                long begun = standIn.count(TO_DEVICE) + piece;
                job.probe(0, 0);
                standIn.allowCopies(piece + 4);
                Request<?> receive = job.receiveAsync(0, 0, into);
                awaitTrue(() -> receive.test() || standIn.count(TO_DEVICE) >= begun);
                sender.get().interrupt();
                job.barrier();
                standIn.allowAllCopies();
                receive.await();
                assertHolds(into, Bytes.random(bytes, piece));
            }
        });
    }

    @Test
    void anInterruptLosesNoArrivingMessage() {
        CompletableFuture<Thread> receiver = new CompletableFuture<>();
        driver.run(2, (job, gpu) -> {
            if (job.rank() == 1) {
                GpuBuffer into = gpu.allocate(LARGE);
                standIn.allowCopies(0);
                receiver.complete(Thread.currentThread());
                Throwable thrown = catchThrowable(() -> job.receive(0, 0, into));
                assertThat(Thread.interrupted()).isTrue();
                if (thrown != null) {
                    assertThat(thrown).isInstanceOf(WaitInterruptedException.class);
                    job.receive(0, 0, into);
                }
                assertHolds(into, Bytes.random(LARGE, 1));
                return;
            }
            Thread thread = receiver.get();
            Request<?> send = job.sendAsync(1, 0, Bytes.random(LARGE, 1));
            awaitTrue(() -> standIn.count("pending copies") > 0);
            thread.interrupt();
            standIn.allowAllCopies();
            send.await();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aDeathInMidTransferIsAnExceptionAndLeavesNothing(int victim) {
        for (Medium medium : new Medium[] {Medium.SHM, Medium.TCP}) {
            new Bed(driver, medium).run(2, (job, gpu) -> {
                GpuBuffer buffer = gpu.allocate(LARGE);
                job.barrier();
                if (job.rank() == victim) {
                    job.receiveBytes(1 - victim, 1);
                    Request<?> _ = victim == 0
                            ? job.sendAsync(1, 0, Bytes.filled(LARGE, 0))
                            : job.receiveAsync(0, 0, Bytes.filled(LARGE, 0));
                    awaitTrue(() -> standIn.count("pending copies") > 0);
                    Faults.kill(job);
                    return;
                }
                standIn.allowCopies(0);
                job.send(victim, 1, new byte[0]);
                Request<?> transfer = victim == 1 ? job.sendAsync(1, 0, buffer) : job.receiveAsync(0, 0, buffer);
                awaitTrue(() -> !transfer.test() && job.failedRanks().length > 0);
                standIn.allowAllCopies();
                assertThatThrownBy(transfer::await).isInstanceOf(PeerFailedException.class);
            });
        }
    }

    @OnEveryDriver
    void aReceiverThatClosesTheTeamOrLeavesEndsTheSend(Driver any) {
        any.run(2, (job, gpu) -> {
            Team team = job.duplicate();
            if (job.rank() == 1) {
                team.probe(0, 0);
                team.close();
                return;
            }
            GpuBuffer data = gpu.allocate(LARGE);
            assertThatThrownBy(() -> team.send(1, 0, data)).isInstanceOf(YonderException.class);
            assertThatThrownBy(() -> job.send(1, 0, data)).isInstanceOf(PeerFailedException.class);
            assertThatThrownBy(() -> job.receiveAsync(1, 0, data).await()).isInstanceOf(PeerFailedException.class);
        });
    }

    @OnEveryDriver
    void aSourceThatIsClosedWhileItIsLentFailsBothSides(Driver any) {
        any.run(1, (job, gpu) -> {
            GpuBuffer data = gpu.allocate(LARGE);
            Request<?> send = job.sendAsync(0, 0, data);
            data.close();
            assertThatThrownBy(() -> job.receiveBytes(0, 0)).hasMessageContaining("the GPU buffer is closed");
            assertThatThrownBy(send::await).isInstanceOf(IllegalStateException.class);
        });
    }
}

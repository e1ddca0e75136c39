package dev.yonder.internal.runtime;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.Program;
import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.Signal;
import dev.yonder.error.JobFailedException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.inprocess.InProcessJob;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.runtime.wireup.TransportSelector;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rank 0 needs the address of a rank that it has not talked to, and the launcher is slow to tell, or fails to. */
class LookUpTest {
    private static final int SIZE = 8;

    /** No collective of the job's start has rank 0 talk to this one. */
    private static final int STRANGER = 5;

    private final CompletableFuture<Void> answer = new CompletableFuture<>();

    /** Runs the program on every rank, with two lanes between them, and stops them all when it has ended everywhere. */
    private void run(Program program) throws Exception {
        Settings settings = new Settings(Map.of(Setting.TRANSPORT, "tcp", Setting.TCP_INTERFACES, "lo,lo"));
        InProcessJob launcher = new InProcessJob(SIZE, (_, _) -> {});
        CountDownLatch ended = new CountDownLatch(SIZE);
        List<Callable<Void>> ranks = IntStream.range(0, SIZE)
                .<Callable<Void>>mapToObj(index -> () -> {
                    Bootstrap own = index == 0 ? slow(launcher.bootstrap(0)) : launcher.bootstrap(index);
                    Rank rank = Rank.join(own, settings, new TransportSelector(settings, null, null), _ -> {});
                    try {
                        program.run(Internals.jobOf(rank));
                    } finally {
                        ended.countDown();
                        ended.await();
                        rank.stop(false);
                    }
                    return null;
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(SIZE);
        try {
            for (Future<Void> rank : threads.invokeAll(ranks)) {
                rank.get();
            }
        } finally {
            answer.complete(null);
            threads.shutdownNow();
        }
    }

    private Bootstrap slow(Bootstrap real) {
        return (Bootstrap) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Bootstrap.class}, (_, method, arguments) -> {
                    if (method.getName().equals("get") && arguments[0].equals(STRANGER)) {
                        try {
                            answer.join();
                        } catch (CompletionException e) {
                            throw e.getCause();
                        }
                    }
                    return method.getName().equals("looksUpLocally") ? false : method.invoke(real, arguments);
                });
    }

    private static boolean isLocated(Job job) {
        Engine engine = Internals.rankOf(job).engine();
        return engine.locked(() -> engine.peer(STRANGER).isLocated());
    }

    @Test
    void aHandlerDoesNotWaitForAnAddressAndItsWindowGetsAllLanesLater() throws Exception {
        CompletableFuture<Void> handled = new CompletableFuture<>();
        CompletableFuture<Long> forwarded = new CompletableFuture<>();
        run(job -> {
            Window window = Window.allocate(job, 16);
            ActiveMessage hop = ActiveMessage.register(job, "hop", message -> {
                if (job.rank() == STRANGER) {
                    forwarded.complete(longAt(message.payload(), 0));
                } else {
                    message.send(STRANGER, message.payload());
                    window.lane(1).putAsync(STRANGER, 0, message.payload());
                    handled.complete(null);
                }
            });
            if (job.rank() == 0) {
                hop.send(0, longs(42));
                handled.join();
                assertThat(isLocated(job)).isFalse();
                answer.complete(null);
                window.lane(1).signal(STRANGER, Signal.set(8, 1));
                assertThat(Faults.framesSent(job, peer -> peer.rank() == STRANGER && peer.lane() == 1))
                        .isPositive();
            } else if (job.rank() == STRANGER) {
                window.awaitLong(8, Comparison.EQUAL, 1);
                assertThat(window.getLong(STRANGER, 0)).isEqualTo(42);
                assertThat(forwarded.join()).isEqualTo(42);
            }
        });
    }

    @Test
    void aLookUpThatFailsWithItsServerLosesOnlyThatPeer() throws Exception {
        run(job -> {
            if (job.rank() == 0) {
                Request<?> send = job.sendAsync(STRANGER, 0, longs(1));
                answer.completeExceptionally(new PeerFailedException(0, "the server has gone"));
                assertThatThrownBy(send::await)
                        .isInstanceOf(PeerFailedException.class)
                        .hasMessageContainingAll("rank 5 is out of reach", "the server has gone");
                job.send(1, 0, longs(1));
            } else if (job.rank() == 1) {
                job.receive(0, 0, longs(0));
                assertThat(job.failedRanks()).isEmpty();
            }
        });
    }

    @Test
    void anyOtherFailureOfALookUpFailsTheJob() throws Exception {
        run(job -> {
            if (job.rank() == 0) {
                Request<?> send = job.sendAsync(STRANGER, 0, longs(1));
                answer.completeExceptionally(new YonderException("the launcher talks nonsense"));
                assertThatThrownBy(send::await)
                        .isInstanceOf(JobFailedException.class)
                        .hasMessageContaining("the launcher talks nonsense");
            }
        });
    }
}

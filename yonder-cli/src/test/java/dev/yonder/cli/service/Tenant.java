package dev.yonder.cli.service;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Window;
import dev.yonder.data.Codec;
import dev.yonder.data.Op;
import dev.yonder.error.JobFailedException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs a job of two ranks on a {@link Container}'s threads. Its number decides the transport and how it ends. */
public final class Tenant implements BiConsumer<ExecutorService, Integer> {
    private final Logger log = Logger.getLogger("dev.yonder");

    private record Greeting(int rank, String word) {}

    public Tenant() {
        log.setLevel(Level.OFF);
    }

    @Override
    public void accept(ExecutorService pool, Integer number) {
        try {
            JobOptions options = JobOptions.defaults()
                    .with("yonder.transport", number % 2 == 0 ? "auto" : "tcp")
                    .with("yonder.tls", number % 50 == 7 ? "true" : "auto")
                    .with("yonder.rendezvous.address", "127.0.0.1:" + freePort())
                    .with("yonder.rendezvous.size", "2")
                    .with("yonder.rendezvous.secret", "a secret for tenants only");
            CyclicBarrier worked = new CyclicBarrier(2);
            for (Future<Job> rank :
                    pool.invokeAll(List.of(rank(options, 0, number, worked), rank(options, 1, number, worked)))) {
                if (rank.get().failure().isPresent() != (number % 5 > 2)) {
                    throw new AssertionError(
                            "job " + number + " ended with " + rank.get().failure());
                }
            }
        } catch (IOException | InterruptedException | ExecutionException e) {
            throw new AssertionError("job " + number, e);
        }
    }

    private static Callable<Job> rank(JobOptions options, int rank, int number, CyclicBarrier worked) {
        return () -> {
            Thread thread = Thread.currentThread();
            ClassLoader containers = thread.getContextClassLoader();
            thread.setContextClassLoader(Tenant.class.getClassLoader());
            try (Job job = Job.join(options.with("yonder.rendezvous.rank", Integer.toString(rank)))) {
                ActiveMessage fail = ActiveMessage.register(job, "fail", _ -> {
                    throw new IllegalStateException("as asked");
                });
                work(job);
                if (number % 5 > 2) {
                    worked.await();
                    fail(job, fail, number % 5 == 3);
                }
                return job;
            } finally {
                thread.setContextClassLoader(containers);
            }
        };
    }

    /** The window and the team stay open. */
    private static void work(Job job) {
        Window window = Window.allocate(job, 4096);
        window.fetchAndOpLong(1 - job.rank(), 0, Op.SUM, 1);
        double[] sums = new double[4096];
        sums[0] = 1;
        job.duplicate().allReduce(Op.SUM, sums);
        List<String> words = job.allGather("hello", Codec.of(String.class));
        Greeting greeting = job.broadcast(1, new Greeting(job.rank(), words.getFirst()), Codec.of(Greeting.class));
        if (sums[0] != 2 || !greeting.equals(new Greeting(1, "hello"))) {
            throw new AssertionError(sums[0] + " and " + greeting);
        }
    }

    private static void fail(Job job, ActiveMessage fail, boolean byAbort) throws InterruptedException {
        CountDownLatch heard = new CountDownLatch(1);
        job.onFailure(_ -> heard.countDown());
        try {
            if (job.rank() == 0 && byAbort) {
                job.abort(1, "as asked");
            } else if (job.rank() == 0) {
                fail.send(1, MemorySegment.NULL);
            }
            job.receiveBytes(1 - job.rank(), 0);
        } catch (JobFailedException expected) {
            heard.await();
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }
}

package dev.yonder.contract;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Ranks that meet at a rendezvous through {@code Job.join}, as guests of this JVM. */
public final class Guests {
    public static final String SECRET = "a secret for guests only";

    private Guests() {}

    public static String freeAddress() {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + free.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds all of a rendezvous but the rank. */
    public static JobOptions meeting(JobOptions options, String address, int ranks) {
        return options.with("yonder.rendezvous.address", address)
                .with("yonder.rendezvous.size", Integer.toString(ranks))
                .with("yonder.rendezvous.secret", SECRET);
    }

    public static void run(JobOptions options, int ranks, Program program) {
        run(options, freeAddress(), ranks, program);
    }

    /** Has each rank join, run the program and close, on a thread of its own. */
    public static void run(JobOptions options, String address, int ranks, Program program) {
        try (ExecutorService threads = Executors.newThreadPerTaskExecutor(Thread::new)) {
            List<Future<?>> outcomes = new ArrayList<>();
            for (int rank = 0; rank < ranks; rank++) {
                JobOptions own =
                        meeting(options, address, ranks).with("yonder.rendezvous.rank", Integer.toString(rank));
                outcomes.add(threads.submit(() -> {
                    try (Job job = Job.join(own)) {
                        program.run(job);
                    }
                    return null;
                }));
            }
            for (Future<?> outcome : outcomes) {
                outcome.get();
            }
        } catch (ExecutionException e) {
            throw new AssertionError("a rank failed", e.getCause());
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}

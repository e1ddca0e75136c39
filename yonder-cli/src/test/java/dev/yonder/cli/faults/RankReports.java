package dev.yonder.cli.faults;

import dev.yonder.error.PeerFailedException;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** What the ranks of a {@link FaultyJob} tell their test. */
final class RankReports {
    /** The rank that the fault strikes. Among two hosts it shares one with rank 0. */
    static final int VICTIM = 2;

    /** Known before the rank has joined. */
    static final int RANK = Integer.parseInt(System.getenv().getOrDefault("YONDER_PMI_RANK", "0"));

    private RankReports() {}

    static void introduce() {
        IO.println("pid" + RANK + " " + ProcessHandle.current().pid());
    }

    static void ready() {
        IO.println("ready" + RANK);
    }

    /** Repeats a step until it throws for a lost rank, and is ready once it has worked. */
    static void repeatUntilLoss(Runnable step) {
        expectLoss(() -> {
            step.run();
            ready();
            while (true) {
                step.run();
            }
        });
    }

    static void expectLoss(Runnable call) {
        try {
            call.run();
        } catch (PeerFailedException e) {
            IO.println("lost" + RANK + " " + e.rank() + " " + System.currentTimeMillis() + " " + e.getMessage());
            return;
        }
        throw new AssertionError("a call that needed a dead rank has returned");
    }

    static void require(boolean condition, String claim) {
        if (!condition) {
            throw new AssertionError("not true on rank " + RANK + ": " + claim);
        }
    }

    static void awaitEnd() throws InterruptedException {
        new CountDownLatch(1).await();
    }

    /** Waits until a thread is inside a method, or has ended, and tells whether it is inside. */
    static boolean awaitInside(Thread thread, String type, String method) throws InterruptedException {
        while (thread.isAlive()) {
            if (Stream.of(thread.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().endsWith("." + type)
                            && frame.getMethodName().equals(method))) {
                return true;
            }
            Thread.sleep(1);
        }
        return false;
    }

    /** Says that the rank is ready once the calling thread has come into a method. */
    static void readyInside(String type, String method) {
        Thread caller = Thread.currentThread();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                require(awaitInside(caller, type, method), "the rank came to " + method);
                ready();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
    }
}

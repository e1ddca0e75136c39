package dev.yonder.cli.observing;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.cli.testing.Command;
import dev.yonder.data.Op;
import dev.yonder.error.WaitTimeoutException;
import java.io.File;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** The program of the observed ranks. Its first argument names what it does. */
final class ObservedPrograms {
    static final String CLASS_PATH = Command.CORE_CLASSES + File.pathSeparator + Command.TEST_CLASSES;

    private ObservedPrograms() {}

    static Command launched(String scene, String... options) {
        return Command.yonder("run", "-J-XX:TieredStopAtLevel=1")
                .with(options)
                .with("-cp", Command.TEST_CLASSES, ObservedPrograms.class.getName(), scene);
    }

    static Command plain(String scene, String... options) {
        return Command.java("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
                .with(options)
                .with("-cp", CLASS_PATH, ObservedPrograms.class.getName(), scene);
    }

    static void main(String[] arguments) {
        // A deadlock must last for as long as a test looks at it.
        System.setProperty("yonder.wait.deadlock", "0s");
        Job.run(job -> {
            switch (arguments[0]) {
                case "deadlock" -> deadlock(job);
                case "traffic" -> traffic(job);
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        });
    }

    /** Ranks 0 and 1 wait for each other, and the rest for nothing that will come. */
    private static void deadlock(Job job) throws InterruptedException {
        job.barrier();
        IO.println("rank " + job.rank() + " is " + ProcessHandle.current().pid());
        if (job.rank() < 2) {
            job.receiveBytes((1 - job.rank()) % job.size(), 7);
        }
        new CountDownLatch(1).await();
    }

    /** Each rank gets 3 KiB from the next, and waits 20 ms in vain. Then rank 0 sends 2 MiB of its heap to the last. */
    private static void traffic(Job job) {
        int next = (job.rank() + 1) % job.size();
        try (Window window = Window.allocate(job, 3 << 10)) {
            window.get(next, 0, new byte[3 << 10]);
            window.accumulateLong(next, 0, Op.SUM, 1);
        }
        try {
            job.receive(next, 9, MemorySegment.NULL, Duration.ofMillis(20));
        } catch (WaitTimeoutException e) {
            IO.println("waited");
        }
        if (job.size() > 1 && job.rank() == 0) {
            job.send(job.size() - 1, 0, MemorySegment.ofArray(new byte[2 << 20]));
        } else if (job.size() > 1 && next == 0) {
            job.receiveBytes(0, 0);
        }
        job.barrier();
    }
}

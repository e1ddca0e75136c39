package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.RankReports.require;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.error.YonderException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Programs whose calls find no memory or no file descriptor, which {@link ShortageTest} keeps scarce. */
final class Shortages {
    private static final int BEYOND_THE_HEAP = 100 << 20;

    void main(String[] arguments) {
        RankReports.introduce();
        switch (arguments[0]) {
            case "receiveBytes" -> Job.run(Shortages::receiveBytes);
            case "send" -> Job.run(Shortages::send);
            case "descriptors" -> Job.run(Shortages::descriptors);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static void receiveBytes(Job job) {
        MemorySegment large = Arena.global().allocate(BEYOND_THE_HEAP);
        if (job.rank() == 0) {
            job.send(1, 1, MemorySegment.NULL);
            Request<?> send = job.sendAsync(1, 2, large);
            job.send(1, 3, MemorySegment.NULL);
            send.await();
            return;
        }
        job.probe(0, 3);
        try {
            job.receiveBytes(0, 2);
            require(false, "the heap was too small");
        } catch (OutOfMemoryError e) {
            for (int tag = 1; tag <= 3; tag++) {
                require(job.receive(0, Team.ANY_TAG, large).tag() == tag, "the message kept its place");
            }
        }
    }

    /** An interrupted send goes on from a copy. Here there is no room for one, and the caller then frees its buffer. */
    private static void send(Job job) throws IOException, InterruptedException {
        if (job.rank() == 0) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment data = arena.allocate(3L * BEYOND_THE_HEAP);
                limitAddressSpace(2L * BEYOND_THE_HEAP);
                Thread.currentThread().interrupt();
                job.send(1, 0, data);
            } catch (OutOfMemoryError e) {
                Thread.interrupted();
            }
            job.barrier();
            job.barrier();
            return;
        }
        job.barrier();
        try {
            job.receive(0, 0, Arena.global().allocate(3L * BEYOND_THE_HEAP));
            require(false, "the receive failed");
        } catch (YonderException e) {
            require(e.getMessage().contains("took the source back"), "the failure names its cause");
        }
        job.barrier();
    }

    /** Ranks 1 and 2 first turn to each other while rank 2 has no descriptor. Rank 0 only passes the cue on. */
    private static void descriptors(Job job) {
        if (job.rank() == 0) {
            job.receive(2, 0, MemorySegment.NULL);
            job.receive(2, 0, MemorySegment.NULL);
            job.send(1, 0, MemorySegment.NULL);
            job.send(2, 0, MemorySegment.NULL);
        } else if (job.rank() == 1) {
            job.receive(0, 0, MemorySegment.NULL);
            job.sendAndReceive(2, 0, MemorySegment.NULL, 2, 0, MemorySegment.NULL);
        } else {
            job.sendSynchronous(0, 0, MemorySegment.NULL);
            HeldDescriptors descriptors = new HeldDescriptors();
            descriptors.takeAll();
            Request<?> first = job.sendSynchronousAsync(1, 0, MemorySegment.NULL);
            job.sendAndReceive(0, 0, MemorySegment.NULL, 0, 0, MemorySegment.NULL);
            require(job.tryProbe(1, 0, Duration.ofMillis(700)).isEmpty() && !first.test(), "the contact had to wait");
            descriptors.close();
            first.await();
            job.receive(1, 0, MemorySegment.NULL);
        }
    }

    private static void limitAddressSpace(long moreBytes) throws IOException, InterruptedException {
        long pages =
                Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[0]);
        new ProcessBuilder("prlimit", "--pid", "" + ProcessHandle.current().pid(), "--as=" + (pages * 4096 + moreBytes))
                .start()
                .waitFor();
    }
}

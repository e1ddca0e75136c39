package dev.yonder.internal.transport.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** What the real processes in a transport's tests do. */
public final class RankProgram {
    private RankProgram() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            job.barrier();
            switch (arguments[0]) {
                case "exchange" -> exchange(job);
                case "nulls" -> catchNullPointers();
                case "hangUp" -> hangUp(job);
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        });
    }

    private static void exchange(Job job) {
        MemorySegment buffer = Arena.ofAuto().allocate(1 << 20).fill((byte) job.rank());
        if (job.rank() == 1) {
            job.send(0, 0, buffer);
        } else {
            job.receive(1, 0, buffer);
            System.out.println("received " + buffer.get(JAVA_BYTE, buffer.byteSize() - 1));
        }
    }

    /** Compiled code finds a null by the segmentation fault that it causes. */
    public static void catchNullPointers() {
        int[][] rows = new int[200_000][];
        Arrays.fill(rows, new int[1]);
        rows[rows.length - 1] = null;
        try {
            System.out.println(Arrays.stream(rows).mapToInt(row -> row[0]).sum());
        } catch (NullPointerException e) {
            System.out.println("caught a null");
        }
    }

    private static void hangUp(Job job) throws Exception {
        if (job.rank() == 1) {
            new ProcessBuilder(
                            "sh", "-c", "kill -HUP " + ProcessHandle.current().pid())
                    .start();
        }
        job.receive(1 - job.rank(), 0, MemorySegment.NULL);
    }
}

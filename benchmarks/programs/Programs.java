import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.function.LongConsumer;

/**
 * The programs of {@code programs.c} as a Java user writes them: heap arrays, default settings and a cold JVM. That file
 * describes the arguments and the output.
 */
final class Programs {
    private final Job job;
    private final String name;
    private final int rank;
    private final int size;
    private final int next;
    private final int previous;
    private final int n;
    private final Window window;
    private double[] a;
    private double[] b;
    private double check;

    private Programs(Job job, String name, int n) {
        this.job = job;
        this.name = name;
        this.n = n;
        rank = job.rank();
        size = job.size();
        next = (rank + 1) % size;
        previous = (rank + size - 1) % size;
        int length = name.equals("jacobi") ? (n + 2) * n : n * size;
        a = new double[length];
        b = new double[length];
        for (int i = 0; i < length; i++) {
            a[i] = (rank == 0 ? 1 : 2) + i % 3;
            b[i] = 5;
        }
        window = name.equals("accumulate") ? Window.allocate(job, 8L * n) : null;
    }

    static void main(String[] args) {
        Job.run(job -> {
            if (args.length != 2 || !args[0].contains(":") || Long.parseLong(args[1]) < 4) {
                job.abort(2, "the arguments are NAME:DOUBLES and STEPS, with at least 4 steps");
            }
            String[] program = args[0].split(":");
            new Programs(job, program[0], Integer.parseInt(program[1])).measure(Long.parseLong(args[1]));
        });
    }

    private void measure(long steps) {
        LongConsumer step = step();
        job.barrier();
        long firstLate = steps - steps / 4;
        long start = System.nanoTime();
        long lateStart = start;
        for (long i = 0; i < steps; i++) {
            if (i == firstLate) {
                lateStart = System.nanoTime();
            }
            step.accept(i);
        }
        job.barrier();
        long end = System.nanoTime();
        double digest = digest();
        if (rank == 0) {
            double lateNanos = (double) (end - lateStart) / (steps - firstLate);
            System.out.printf(Locale.ROOT, "%.6f,%.1f,%.15e,%.15e%n", (end - start) / 1e9, lateNanos, check, digest);
        }
    }

    private LongConsumer step() {
        return switch (name) {
            case "pingpong" -> this::pingPong;
            case "shift" -> this::shift;
            case "farm" -> this::farm;
            case "allreduce" -> this::allReduce;
            case "broadcast" -> this::broadcast;
            case "allgather" -> this::allGather;
            case "alltoall" -> this::allToAll;
            case "reducescatter" -> this::reduceScatter;
            case "accumulate" -> this::accumulate;
            case "jacobi" -> this::jacobi;
            default -> throw new IllegalArgumentException("there is no program '" + name + "'");
        };
    }

    private double digest() {
        if (name.equals("farm") && size > 2) {
            // Among several workers, the step of the last message depends on who was served first.
            b[0] = 0;
        }
        double held = weightedSum(a) + weightedSum(b);
        if (window != null) {
            held += weightedSum(window.local().toArray(JAVA_DOUBLE));
            window.close();
        }
        return job.allReduceDouble(Op.SUM, held);
    }

    private static double weightedSum(double[] values) {
        double sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += (1 + i % 7) * values[i];
        }
        return sum;
    }

    private static MemorySegment of(double[] array, int from, int count) {
        return MemorySegment.ofArray(array).asSlice(8L * from, 8L * count);
    }

    private void pingPong(long step) {
        int tag = (int) (step % 5);
        if (rank == 0) {
            a[n - 1] = step;
            job.send(1, tag, of(a, 0, n));
            job.receive(1, tag, of(b, 0, n));
        } else if (rank == 1) {
            job.receive(0, tag, of(b, 0, n));
            job.send(0, tag, of(b, 0, n));
        }
        check += b[n - 1];
    }

    private void shift(long step) {
        a[n - 1] = step + rank;
        job.sendAndReceive(next, 0, of(a, 0, n), previous, 0, of(b, 0, n));
        check += b[n - 1];
    }

    private void farm(long step) {
        a[0] = step;
        if (rank == 0) {
            for (int i = 1; i < size; i++) {
                int worker =
                        job.receive(Team.ANY_SOURCE, Team.ANY_TAG, of(b, 0, n)).rank();
                check += b[0];
                job.send(worker, 1, of(a, 0, n));
            }
        } else {
            job.send(0, 2, of(a, 0, n));
            job.receive(0, 1, of(b, 0, n));
        }
    }

    private void allReduce(long step) {
        a[n - 1] = step + rank;
        job.allReduce(Op.SUM, DataType.DOUBLE, of(a, 0, n), of(b, 0, n));
        check += b[n - 1];
    }

    private void broadcast(long step) {
        a[n - 1] = step + rank;
        job.broadcast((int) (step % size), of(a, 0, n));
        check += a[n - 1];
    }

    private void allGather(long step) {
        a[n - 1] = step + rank;
        job.allGather(of(a, 0, n), of(b, 0, n * size));
        check += b[n * size - 1];
    }

    private void allToAll(long step) {
        a[n - 1] = step + rank;
        job.allToAll(of(a, 0, n * size), of(b, 0, n * size));
        check += b[n * size - 1];
    }

    private void reduceScatter(long step) {
        a[n - 1] = step + rank;
        job.reduceScatter(Reduction.of(Op.SUM, DataType.DOUBLE), of(a, 0, n * size), of(b, 0, n));
        check += b[n - 1];
    }

    private void accumulate(long step) {
        window.accumulate(next, 0, Op.SUM, a, 0, n);
        window.flush(next);
    }

    /** Each rank has a band of n by n cells and two ghost rows. */
    private void jacobi(long step) {
        Request.awaitAll(
                job.receiveAsync(previous, 0, of(a, 0, n)),
                job.receiveAsync(next, 1, of(a, (n + 1) * n, n)),
                job.sendAsync(next, 0, of(a, n * n, n)),
                job.sendAsync(previous, 1, of(a, n, n)));
        double[] from = a;
        double[] to = b;
        relax(from, to, n);
        check += job.allReduceDouble(Op.SUM, to[n + 1 + (int) (step % 7 % n)]);
        a = to;
        b = from;
    }

    private static void relax(double[] from, double[] to, int n) {
        for (int i = n + 1; i < (n + 1) * n - 1; i++) {
            to[i] = 0.25 * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
        }
    }
}

import java.nio.DoubleBuffer;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/**
 * The programs of {@code Programs.java} on package {@code mpi}, for Yonder and for Open MPI's Java bindings. The first argument
 * chooses the buffers: {@code arrays}, {@code direct}, or {@code changing} for a new slice of a direct buffer in every call. The
 * others, and the output, are those that {@code programs.c} describes.
 */
final class MpiPrograms {
    private interface Step {
        void run(long step) throws MPIException;
    }

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final int next = (rank + 1) % size;
    private final int previous = (rank + size - 1) % size;
    private final boolean changing;
    private final String name;
    private final int n;
    private final DoubleBuffer part;
    private final Win window;
    /** Where jacobi's four rows pass through, if its cells must not be used in place. */
    private final DoubleBuffer rows;

    private DoubleBuffer a;
    private DoubleBuffer b;
    private double check;

    private MpiPrograms(String buffers, String name, int n) throws MPIException {
        this.name = name;
        this.n = n;
        changing = buffers.equals("changing");
        boolean direct = !buffers.equals("arrays");
        // Jacobi's cells are always arrays, so that its arithmetic is the same as in the other programs.
        boolean jacobi = name.equals("jacobi");
        int length = jacobi ? (n + 2) * n : n * size;
        a = direct && !jacobi ? MPI.newDoubleBuffer(length) : DoubleBuffer.allocate(length);
        b = direct && !jacobi ? MPI.newDoubleBuffer(length) : DoubleBuffer.allocate(length);
        rows = direct && jacobi ? MPI.newDoubleBuffer(4 * n) : null;
        for (int i = 0; i < length; i++) {
            a.put(i, (rank == 0 ? 1 : 2) + i % 3);
            b.put(i, 5);
        }
        part = MPI.newDoubleBuffer(name.equals("accumulate") ? n : 0);
        window = name.equals("accumulate") ? new Win(part, n, 1, MPI.INFO_NULL, world) : null;
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        String[] program = args[1].split(":");
        MpiPrograms programs = new MpiPrograms(args[0], program[0], Integer.parseInt(program[1]));
        programs.measure(programs.step(program[0]), Long.parseLong(args[2]));
        MPI.Finalize();
    }

    private void measure(Step step, long steps) throws MPIException {
        if (window != null) {
            window.lockAll(0);
        }
        world.barrier();
        long firstLate = steps - steps / 4;
        long start = System.nanoTime();
        long lateStart = start;
        for (long i = 0; i < steps; i++) {
            if (i == firstLate) {
                lateStart = System.nanoTime();
            }
            step.run(i);
        }
        world.barrier();
        long end = System.nanoTime();
        if (window != null) {
            window.unlockAll();
            window.free();
        }
        if (name.equals("farm") && size > 2) {
            // Among several workers, the step of the last message depends on who was served first.
            b.put(0, 0);
        }
        double[] digest = {weightedSum(a) + weightedSum(b) + weightedSum(part)};
        world.allReduce(digest, 1, MPI.DOUBLE, MPI.SUM);
        if (rank == 0) {
            double lateNanos = (double) (end - lateStart) / (steps - firstLate);
            System.out.printf(Locale.ROOT, "%.6f,%.1f,%.15e,%.15e%n", (end - start) / 1e9, lateNanos, check, digest[0]);
        }
    }

    private static double weightedSum(DoubleBuffer values) {
        double sum = 0;
        for (int i = 0; i < values.capacity(); i++) {
            sum += (1 + i % 7) * values.get(i);
        }
        return sum;
    }

    private Step step(String name) {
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

    private Object of(DoubleBuffer values) {
        return values.hasArray() ? values.array() : view(values);
    }

    private DoubleBuffer view(DoubleBuffer values) {
        return changing ? MPI.slice(values, 0) : values;
    }

    private void pingPong(long step) throws MPIException {
        int tag = (int) (step % 5);
        if (rank == 0) {
            a.put(n - 1, step);
            world.send(of(a), n, MPI.DOUBLE, 1, tag);
            world.recv(of(b), n, MPI.DOUBLE, 1, tag);
        } else if (rank == 1) {
            world.recv(of(b), n, MPI.DOUBLE, 0, tag);
            world.send(of(b), n, MPI.DOUBLE, 0, tag);
        }
        check += b.get(n - 1);
    }

    private void shift(long step) throws MPIException {
        a.put(n - 1, step + rank);
        world.sendRecv(of(a), n, MPI.DOUBLE, next, 0, of(b), n, MPI.DOUBLE, previous, 0);
        check += b.get(n - 1);
    }

    private void farm(long step) throws MPIException {
        a.put(0, step);
        if (rank == 0) {
            for (int i = 1; i < size; i++) {
                int worker = world.recv(of(b), n, MPI.DOUBLE, MPI.ANY_SOURCE, MPI.ANY_TAG)
                        .getSource();
                check += b.get(0);
                world.send(of(a), n, MPI.DOUBLE, worker, 1);
            }
        } else {
            world.send(of(a), n, MPI.DOUBLE, 0, 2);
            world.recv(of(b), n, MPI.DOUBLE, 0, 1);
        }
    }

    private void allReduce(long step) throws MPIException {
        a.put(n - 1, step + rank);
        world.allReduce(of(a), of(b), n, MPI.DOUBLE, MPI.SUM);
        check += b.get(n - 1);
    }

    private void broadcast(long step) throws MPIException {
        a.put(n - 1, step + rank);
        world.bcast(of(a), n, MPI.DOUBLE, (int) (step % size));
        check += a.get(n - 1);
    }

    private void allGather(long step) throws MPIException {
        a.put(n - 1, step + rank);
        world.allGather(of(a), n, MPI.DOUBLE, of(b), n, MPI.DOUBLE);
        check += b.get(n * size - 1);
    }

    private void allToAll(long step) throws MPIException {
        a.put(n - 1, step + rank);
        world.allToAll(of(a), n, MPI.DOUBLE, of(b), n, MPI.DOUBLE);
        check += b.get(n * size - 1);
    }

    private void reduceScatter(long step) throws MPIException {
        a.put(n - 1, step + rank);
        world.reduceScatterBlock(of(a), of(b), n, MPI.DOUBLE, MPI.SUM);
        check += b.get(n - 1);
    }

    private void accumulate(long step) throws MPIException {
        window.accumulate(view(a), n, MPI.DOUBLE, next, 0, n, MPI.DOUBLE, MPI.SUM);
        window.flush(next);
    }

    private DoubleBuffer row(int row, int staged) {
        return rows == null ? MPI.slice(a, row * n) : MPI.slice(rows, staged * n);
    }

    private void jacobi(long step) throws MPIException {
        double[] from = a.array();
        double[] to = b.array();
        if (rows != null) {
            rows.put(2 * n, from, n * n, n).put(3 * n, from, n, n);
        }
        Request.waitAll(new Request[] {
            world.iRecv(row(0, 0), n, MPI.DOUBLE, previous, 0),
            world.iRecv(row(n + 1, 1), n, MPI.DOUBLE, next, 1),
            world.iSend(row(n, 2), n, MPI.DOUBLE, next, 0),
            world.iSend(row(1, 3), n, MPI.DOUBLE, previous, 1)
        });
        if (rows != null) {
            rows.get(0, from, 0, n).get(n, from, (n + 1) * n, n);
        }
        relax(from, to, n);
        double[] sum = {to[n + 1 + (int) (step % 7 % n)]};
        world.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
        check += sum[0];
        DoubleBuffer earlier = a;
        a = b;
        b = earlier;
    }

    private static void relax(double[] from, double[] to, int n) {
        for (int i = n + 1; i < (n + 1) * n - 1; i++) {
            to[i] = 0.25 * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
        }
    }
}

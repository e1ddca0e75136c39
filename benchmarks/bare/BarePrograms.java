import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.Locale;
import java.util.function.LongConsumer;

/** The programs of {@code programs/programs.c} for two ranks, with no library. That file describes the output. */
final class BarePrograms {
    private static final int RANK = Wire.RANK;
    private static final int PEER = Wire.PEER;

    private final Wire wire = Wire.open();
    private final int n;
    private final double[] scratch;
    private final MemorySegment part;
    private final MemorySegment summedInto;
    private double[] a;
    private double[] b;
    private double check;

    private BarePrograms(String name, int n) throws IOException {
        this.n = n;
        int length = name.equals("jacobi") ? (n + 2) * n : 2 * n;
        a = new double[length];
        b = new double[length];
        for (int i = 0; i < length; i++) {
            a[i] = 1 + RANK + i % 3;
            b[i] = 5;
        }
        scratch = new double[4 * n];
        int partBytes = name.equals("accumulate") ? 8 * n : 0;
        part = Wire.map("part" + RANK, partBytes);
        summedInto = Wire.SHARED ? Wire.map("part" + PEER, partBytes) : part;
    }

    static void main(String[] args) throws IOException {
        if (args.length != 2 || !args[0].contains(":") || Long.parseLong(args[1]) < 4) {
            throw new IllegalArgumentException("the arguments are NAME:DOUBLES and STEPS, with at least 4 steps");
        }
        String[] words = args[0].split(":");
        BarePrograms programs = new BarePrograms(words[0], Integer.parseInt(words[1]));
        programs.measure(programs.step(words[0]), Long.parseLong(args[1]));
    }

    private void measure(LongConsumer step, long steps) {
        wire.barrier();
        long firstLate = steps - steps / 4;
        long start = System.nanoTime();
        repeat(step, 0, firstLate);
        long lateStart = System.nanoTime();
        repeat(step, firstLate, steps);
        wire.barrier();
        long end = System.nanoTime();
        double digest = wire.sum(weightedSum(a) + weightedSum(b) + weightedSum(part.toArray(ValueLayout.JAVA_DOUBLE)));
        if (RANK == 0) {
            double lateNanos = (double) (end - lateStart) / (steps - firstLate);
            System.out.printf(Locale.ROOT, "%.6f,%.1f,%.15e,%.15e%n", (end - start) / 1e9, lateNanos, check, digest);
        }
    }

    private static void repeat(LongConsumer step, long from, long to) {
        for (long i = from; i < to; i++) {
            step.accept(i);
        }
    }

    private LongConsumer step(String name) {
        return switch (name) {
            case "pingpong" -> this::pingPong;
            case "shift" -> this::shift;
            case "farm" -> this::farm;
            case "allreduce" -> step -> reduce(step, 0, 0);
            case "broadcast" -> this::broadcast;
            case "allgather" -> step -> gather(step, 0, 0);
            case "alltoall" -> step -> gather(step, RANK * n, PEER * n);
            case "reducescatter" -> step -> reduce(step, RANK * n, PEER * n);
            case "accumulate" -> Wire.SHARED ? _ -> accumulateMapped() : _ -> accumulateSent();
            case "jacobi" -> this::jacobi;
            default -> throw new IllegalArgumentException("there is no program '" + name + "'");
        };
    }

    private static double weightedSum(double[] values) {
        double sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += (1 + i % 7) * values[i];
        }
        return sum;
    }

    private void pingPong(long step) {
        if (RANK == 0) {
            a[n - 1] = step;
            wire.send(a, n);
            wire.receive(b, n);
        } else {
            wire.receive(b, n);
            wire.send(b, n);
        }
        check += b[n - 1];
    }

    private void shift(long step) {
        a[n - 1] = step + RANK;
        wire.exchange(a, 0, b, 0, n);
        check += b[n - 1];
    }

    private void farm(long step) {
        a[0] = step;
        if (RANK == 0) {
            wire.receive(b, n);
            check += b[0];
            wire.send(a, n);
        } else {
            wire.send(a, n);
            wire.receive(b, n);
        }
    }

    private void broadcast(long step) {
        a[n - 1] = step + RANK;
        if (step % 2 == RANK) {
            wire.send(a, n);
        } else {
            wire.receive(a, n);
        }
        check += a[n - 1];
    }

    /** The block of {@code a} that starts at {@code kept} stays here, and that at {@code sent} goes to the peer. */
    private void gather(long step, int kept, int sent) {
        a[n - 1] = step + RANK;
        wire.exchange(a, sent, b, PEER * n, n);
        System.arraycopy(a, kept, b, RANK * n, n);
        check += b[2 * n - 1];
    }

    /** Adds the block that is kept to the one that the peer sends. */
    private void reduce(long step, int kept, int sent) {
        a[n - 1] = step + RANK;
        wire.exchange(a, sent, b, 0, n);
        // C2 vectorises the sum only if both arrays have the same index.
        if (kept != 0) {
            System.arraycopy(a, kept, scratch, 0, n);
        }
        add(kept == 0 ? a : scratch, b, n);
        check += b[n - 1];
    }

    private static void add(double[] values, double[] sums, int count) {
        for (int i = 0; i < count; i++) {
            sums[i] += values[i];
        }
    }

    private void accumulateMapped() {
        VectorSum.add(a, summedInto, n);
        VarHandle.fullFence();
    }

    /** Each rank adds what the other sends. The barrier is the acknowledgement for which a flush waits. */
    private void accumulateSent() {
        wire.exchange(a, 0, scratch, 0, n);
        VectorSum.add(scratch, summedInto, n);
        wire.barrier();
    }

    /** Both edge rows travel in one message. */
    private void jacobi(long step) {
        double[] from = a;
        double[] to = b;
        System.arraycopy(from, n * n, scratch, 0, n);
        System.arraycopy(from, n, scratch, n, n);
        wire.exchange(scratch, 0, scratch, 2 * n, 2 * n);
        System.arraycopy(scratch, 2 * n, from, 0, n);
        System.arraycopy(scratch, 3 * n, from, (n + 1) * n, n);
        relax(from, to, n);
        check += wire.sum(to[n + 1 + (int) (step % 7 % n)]);
        a = to;
        b = from;
    }

    private static void relax(double[] from, double[] to, int n) {
        for (int i = n + 1; i < (n + 1) * n - 1; i++) {
            to[i] = 0.25 * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
        }
    }
}

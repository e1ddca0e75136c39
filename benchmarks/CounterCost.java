import dev.yonder.Job;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Times the same exchanges in a job with counters and in one without. It starts both with {@code ./yonder}, so that each has
 * JVMs of its own and is compiled as a user's job would be. The argument is their transport.
 */
final class CounterCost {
    private static final String AS_RANK = "--as-rank";
    private static final List<String> CASES = List.of("ping-pong", "shift");
    private static final int DOUBLES = 16;
    private static final int WARM_UP_ROUNDS = 25;
    private static final int ROUNDS = 15;
    private static final long ROUND_NANOS = 100_000_000;

    private final Job job;
    private final int peer;
    private final double[] sent = new double[DOUBLES];
    private final double[] received = new double[DOUBLES];
    private long step;

    private CounterCost(Job job) {
        this.job = job;
        peer = 1 - job.rank();
    }

    static void main(String[] args) throws IOException, InterruptedException {
        if (List.of(args).contains(AS_RANK)) {
            Job.run(job -> new CounterCost(job).serve());
            return;
        }
        String transport = args.length == 0 ? "auto" : args[0];
        Process off = start(transport, false);
        Process on = start(transport, true);
        double[][] offNanos = new double[CASES.size()][ROUNDS];
        double[][] onNanos = new double[CASES.size()][ROUNDS];
        // The jobs take turns, so a change in the machine hits both alike.
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (int i = 0; i < CASES.size(); i++) {
                offNanos[i][Math.max(0, round)] = ask(off, i);
                onNanos[i][Math.max(0, round)] = ask(on, i);
            }
        }
        end(off);
        end(on);
        print(offNanos, onNanos);
    }

    private static Process start(String transport, boolean counters) throws IOException {
        return new ProcessBuilder(
                        "./yonder",
                        "run",
                        "-n",
                        "2",
                        "--transport",
                        transport,
                        "-J-Dyonder.counters=" + counters,
                        "benchmarks/CounterCost.java",
                        AS_RANK)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Has a job time one round of a case. */
    private static double ask(Process job, int index) throws IOException {
        job.getOutputStream().write(index);
        job.getOutputStream().flush();
        String line = job.inputReader().readLine();
        if (line == null) {
            throw new IllegalStateException("a job ended early");
        }
        return Double.parseDouble(line);
    }

    private static void end(Process job) throws IOException, InterruptedException {
        job.getOutputStream().close();
        if (job.waitFor() != 0) {
            throw new IllegalStateException("a job ended with status " + job.exitValue());
        }
    }

    private static void print(double[][] offNanos, double[][] onNanos) {
        System.out.printf("%-10s %9s %9s %7s%n", "case", "ns off", "ns on", "ratio");
        double worst = 0;
        for (int i = 0; i < CASES.size(); i++) {
            double[] off = offNanos[i];
            double[] on = onNanos[i];
            double[] ratios = new double[ROUNDS];
            Arrays.setAll(ratios, round -> on[round] / off[round]);
            worst = Math.max(worst, median(ratios));
            System.out.printf(
                    Locale.ROOT, "%-10s %9.0f %9.0f %7.2f%n", CASES.get(i), median(off), median(on), median(ratios));
        }
        System.out.printf(Locale.ROOT, "the worst ratio of on to off: %.2f%n", worst);
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    /** Rank 0 reads the index of a case from its input, and prints the time of a step, until the input ends. */
    private void serve() throws IOException {
        int[] steps = {100, 100};
        while (true) {
            int index = job.rank() == 0 ? System.in.read() : 0;
            int[] order = {index, index < 0 ? 0 : steps[index]};
            job.broadcast(0, MemorySegment.ofArray(order));
            if (order[0] < 0) {
                break;
            }
            job.barrier();
            long start = System.nanoTime();
            exchange(order[0] == 0, order[1]);
            double each = (double) (System.nanoTime() - start) / order[1];
            if (job.rank() == 0) {
                steps[index] = (int) Math.ceil(ROUND_NANOS / each);
                System.out.println(each);
            }
        }
        long counted =
                job.counters().map(counters -> counters.total().operations()).orElse(0L);
        if (Boolean.getBoolean("yonder.counters") != (counted >= step)) {
            throw new IllegalStateException(counted + " operations were counted in " + step + " steps");
        }
    }

    private void exchange(boolean pingPong, int steps) {
        MemorySegment source = MemorySegment.ofArray(sent);
        MemorySegment destination = MemorySegment.ofArray(received);
        for (int i = 0; i < steps; i++) {
            sent[DOUBLES - 1] = ++step;
            if (!pingPong) {
                job.sendAndReceive(peer, 0, source, peer, 0, destination);
            } else if (job.rank() == 0) {
                job.send(peer, 0, source);
                job.receive(peer, 0, destination);
            } else {
                job.receive(peer, 0, destination);
                job.send(peer, 0, source);
            }
            if (received[DOUBLES - 1] != step) {
                throw new IllegalStateException("step " + step + " has wrong data");
            }
        }
    }
}

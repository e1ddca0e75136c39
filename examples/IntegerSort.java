// IS of the NAS Parallel Benchmarks: ranks small integer keys by dealing them out in buckets with an all-to-all. Prints
// "verified" only if all 51 published checks hold.
//
//     ./yonder run -n 4 examples/IntegerSort.java A

import dev.yonder.Job;
import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

@SuppressWarnings("ArrayRecordComponent") // The records are never compared.
final class IntegerSort {
    static final int ITERATIONS = 10;
    static final int PROBES = 5;
    static final long SEED = 314_159_265;
    static final long MULTIPLIER = 1_220_703_125;
    static final long MODULUS = 1L << 46;

    /**
     * A published problem. In iteration t, the key at {@code positions[i]} must have {@code bases[i]} smaller keys, plus
     * {@code t - risingLag} for the first {@code rising} probes, and minus {@code t - fallingLag} for the others.
     */
    record Problem(
            int keys,
            int keyLimit,
            int buckets,
            int[] positions,
            int[] bases,
            int rising,
            int risingLag,
            int fallingLag) {
        int smallerKeys(int probe, int iteration) {
            return bases[probe] + (probe < rising ? iteration - risingLag : fallingLag - iteration);
        }
    }

    static final Map<String, Problem> PROBLEMS = Map.of(
            "S",
                    new Problem(
                            1 << 16,
                            1 << 11,
                            1 << 9,
                            new int[] {48427, 17148, 23627, 62548, 4431},
                            new int[] {0, 18, 346, 64917, 65463},
                            3,
                            0,
                            0),
            "W",
                    new Problem(
                            1 << 20,
                            1 << 16,
                            1 << 10,
                            new int[] {357773, 934767, 875723, 898999, 404505},
                            new int[] {1249, 11698, 1039987, 1043896, 1048018},
                            2,
                            2,
                            0),
            "A",
                    new Problem(
                            1 << 23,
                            1 << 19,
                            1 << 10,
                            new int[] {2112377, 662041, 5336171, 3642833, 4250760},
                            new int[] {104, 17523, 123928, 8288932, 8388264},
                            3,
                            1,
                            1));

    void main(String[] arguments) {
        Job.run(job -> {
            if (arguments.length != 1 || !PROBLEMS.containsKey(arguments[0])) {
                job.abort(2, "usage: IntegerSort.java S|W|A");
            }
            Problem problem = PROBLEMS.get(arguments[0]);
            Sorter sorter = new Sorter(job, problem);
            Ranking ranking = sorter.rank(1);
            job.barrier();
            long start = System.nanoTime();
            int passed = 0;
            for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
                ranking = sorter.rank(iteration);
                passed += sorter.probesPassed(ranking, iteration);
            }
            passed = job.allReduceInt(Op.SUM, passed);
            double rate = 1e3 * ITERATIONS * problem.keys() / (System.nanoTime() - start);
            passed += sorter.isInOrder(ranking) ? 1 : 0;
            if (job.rank() == 0) {
                IO.println(String.format(Locale.ROOT, "rate = %.1f million keys/s", rate));
                if (passed != ITERATIONS * PROBES + 1) {
                    job.abort(1, "only " + passed + " of " + (ITERATIONS * PROBES + 1) + " checks hold");
                }
                IO.println("verified");
            }
        });
    }

    /** All keys from {@code lowest} up to some limit. In the whole job, {@code smaller[k]} keys are below {@code lowest + k}. */
    record Ranking(int[] keys, int lowest, int[] smaller) {
        boolean covers(int key) {
            return key >= lowest && key - lowest < smaller.length - 1;
        }
    }

    /** One rank's block of the keys. The methods that are not about that block alone are collective. */
    static final class Sorter {
        final Job job;
        final Problem problem;
        final int bucketShift;
        final int first;
        final int[] keys;
        final int[] outgoing;

        Sorter(Job job, Problem problem) {
            this.job = job;
            this.problem = problem;
            bucketShift = Integer.numberOfTrailingZeros(problem.keyLimit() / problem.buckets());
            first = (int) ((long) problem.keys() * job.rank() / job.size());
            keys = new int[(int) ((long) problem.keys() * (job.rank() + 1) / job.size()) - first];
            outgoing = new int[keys.length];
            generate();
        }

        /** A key is made of four draws, so a rank jumps over four for each key before its own. */
        void generate() {
            BigInteger jump =
                    BigInteger.valueOf(MULTIPLIER).modPow(BigInteger.valueOf(4L * first), BigInteger.valueOf(MODULUS));
            long state = (SEED * jump.longValue()) & (MODULUS - 1);
            for (int i = 0; i < keys.length; i++) {
                double sum = 0;
                for (int draw = 0; draw < 4; draw++) {
                    state = (state * MULTIPLIER) & (MODULUS - 1);
                    sum += (double) state / MODULUS;
                }
                keys[i] = (int) (problem.keyLimit() / 4.0 * sum);
            }
        }

        boolean holds(int position) {
            return position >= first && position - first < keys.length;
        }

        void set(int position, int key) {
            if (holds(position)) {
                keys[position - first] = key;
            }
        }

        Ranking rank(int iteration) {
            set(iteration, iteration);
            set(iteration + ITERATIONS, problem.keyLimit() - iteration);
            int[] localStarts = sortIntoBuckets();
            int[] globalStarts = new int[localStarts.length];
            job.allReduce(
                    Op.SUM, DataType.INT, MemorySegment.ofArray(localStarts), MemorySegment.ofArray(globalStarts));
            int[] firstBuckets = deal(globalStarts);
            int[] arrived = exchange(localStarts, firstBuckets);

            int lowest = firstBuckets[job.rank()] << bucketShift;
            int[] smaller = new int[(firstBuckets[job.rank() + 1] << bucketShift) - lowest + 1];
            smaller[0] = globalStarts[firstBuckets[job.rank()]];
            for (int key : arrived) {
                smaller[key - lowest + 1]++;
            }
            accumulate(smaller);
            return new Ranking(arrived, lowest, smaller);
        }

        /** Fills {@code outgoing}, and returns where each bucket starts in it and where the last ends. */
        int[] sortIntoBuckets() {
            int[] starts = new int[problem.buckets() + 1];
            for (int key : keys) {
                starts[(key >> bucketShift) + 1]++;
            }
            accumulate(starts);
            int[] next = starts.clone();
            for (int key : keys) {
                outgoing[next[key >> bucketShift]++] = key;
            }
            return starts;
        }

        /** Gives each rank's first bucket, and the end of the last's, so that all get about as many keys. */
        int[] deal(int[] globalStarts) {
            int[] firstBuckets = new int[job.size() + 1];
            int bucket = 0;
            for (int rank = 0; rank < job.size(); rank++) {
                while (globalStarts[bucket] < (long) problem.keys() * rank / job.size()) {
                    bucket++;
                }
                firstBuckets[rank] = bucket;
            }
            firstBuckets[job.size()] = problem.buckets();
            return firstBuckets;
        }

        int[] exchange(int[] localStarts, int[] firstBuckets) {
            long[] sent = new long[job.size()];
            Arrays.setAll(
                    sent,
                    rank -> (long) Integer.BYTES
                            * (localStarts[firstBuckets[rank + 1]] - localStarts[firstBuckets[rank]]));
            long[] received = new long[job.size()];
            job.allToAll(MemorySegment.ofArray(sent), MemorySegment.ofArray(received));
            Blocks incoming = Blocks.packed(received);
            int[] arrived = new int[(int) (incoming.extent() / Integer.BYTES)];
            job.allToAll(
                    MemorySegment.ofArray(outgoing), Blocks.packed(sent), MemorySegment.ofArray(arrived), incoming);
            return arrived;
        }

        /** Checks the probes whose keys this rank has ranked. */
        int probesPassed(Ranking ranking, int iteration) {
            int passed = 0;
            for (int probe = 0; probe < PROBES; probe++) {
                int position = problem.positions()[probe];
                int key = job.allReduceInt(Op.SUM, holds(position) ? keys[position - first] : 0);
                if (ranking.covers(key)
                        && ranking.smaller()[key - ranking.lowest()] == problem.smallerKeys(probe, iteration)) {
                    passed++;
                }
            }
            return passed;
        }

        /** Places the keys by their ranks. They must then rise within each rank and from rank to rank, with none missing. */
        boolean isInOrder(Ranking ranking) {
            int[] next = ranking.smaller().clone();
            int[] placed = new int[ranking.keys().length];
            for (int key : ranking.keys()) {
                placed[next[key - ranking.lowest()]++ - ranking.smaller()[0]] = key;
            }
            int[] lasts = new int[job.size()];
            int last = placed.length == 0 ? 0 : placed[placed.length - 1];
            job.allGather(MemorySegment.ofArray(new int[] {last}), MemorySegment.ofArray(lasts));
            int previous = Arrays.stream(lasts, 0, job.rank()).max().orElse(0);
            int inOrder = 0;
            for (int key : placed) {
                inOrder += key >= previous ? 1 : 0;
                previous = key;
            }
            return job.allReduceInt(Op.SUM, inOrder) == problem.keys();
        }

        static void accumulate(int[] counts) {
            for (int i = 1; i < counts.length; i++) {
                counts[i] += counts[i - 1];
            }
        }
    }
}

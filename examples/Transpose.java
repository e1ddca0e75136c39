// The Transpose of the Parallel Research Kernels, with strided puts. Each pass adds the transpose of a matrix A to a
// matrix B, and then 1 to A. Each rank holds a block of the columns of both, column after column.
//
//     ./yonder run -n 2 examples/Transpose.java 2000 10

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.error.LimitExceededException;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.stream.Stream;

final class Transpose {
    static final double TOLERANCE = 1e-8;

    /** One put reads from this many columns at once, few enough that their cache lines are still there for the next row. */
    static final long TILE = 32;

    /** A rank's block of columns. */
    record Columns(long first, long count) {
        static Columns of(int rank, int ranks, long order) {
            long first = order * rank / ranks;
            return new Columns(first, order * (rank + 1) / ranks - first);
        }
    }

    void main(String[] arguments) {
        Job.run(job -> {
            if (arguments.length != 2 || !Stream.of(arguments).allMatch(word -> word.matches("[1-9]\\d{0,7}"))) {
                job.abort(2, "usage: Transpose.java ORDER PASSES, both whole numbers from 1 to 99999999");
            }
            long order = Long.parseLong(arguments[0]);
            long bytes = order * Columns.of(job.rank(), job.size(), order).count() * Double.BYTES;
            // Only the first part takes puts. A and B are there too so that matrices that do not fit are
            // refused at once.
            try (Window window = Window.allocate(job, 3 * bytes)) {
                MemorySegment memory = window.local();
                new Kernel(job, window, order, memory.asSlice(bytes, bytes), memory.asSlice(2 * bytes))
                        .measure(Integer.parseInt(arguments[1]));
            } catch (LimitExceededException e) {
                job.abort(2, "no room for matrices of order " + order + ": " + e.getMessage());
            }
        });
    }

    record Kernel(Job job, Window window, long order, MemorySegment a, MemorySegment b) {
        void measure(int passes) {
            for (long index = 0; index < elements(); index++) {
                a.setAtIndex(JAVA_DOUBLE, index, (double) (order * mine().first() + index));
            }
            pass();
            long start = System.nanoTime();
            for (int pass = 0; pass < passes; pass++) {
                pass();
            }
            double seconds = (System.nanoTime() - start) / 1e9 / passes;
            double error = job.allReduceDouble(Op.SUM, error(passes));
            if (job.rank() == 0) {
                double rate = 2.0 * Double.BYTES * order * order / seconds / 1e6;
                IO.println(String.format(Locale.ROOT, "rate = %.1f MB/s, %.6f s a pass", rate, seconds));
                if (!(error < TOLERANCE)) {
                    job.abort(1, "the summed error is " + error);
                }
                IO.println("verified");
            }
        }

        void pass() {
            // In each phase every rank writes to a different one.
            for (int phase = 0; phase < job.size(); phase++) {
                putTransposed((job.rank() + phase) % job.size());
            }
            window.fence();
            MemorySegment arrived = window.local();
            for (long index = 0, elements = elements(); index < elements; index++) {
                b.setAtIndex(
                        JAVA_DOUBLE, index, b.getAtIndex(JAVA_DOUBLE, index) + arrived.getAtIndex(JAVA_DOUBLE, index));
                a.setAtIndex(JAVA_DOUBLE, index, a.getAtIndex(JAVA_DOUBLE, index) + 1);
            }
            window.fence();
        }

        /** Reads our part of the rows of A that are the target's columns, and writes each into its column. */
        void putTransposed(int target) {
            Columns mine = mine();
            Columns theirs = Columns.of(target, job.size(), order);
            for (long column = 0; column < mine.count(); column += TILE) {
                long width = Math.min(TILE, mine.count() - column);
                Layout rows = Layout.strided(DataType.DOUBLE, width, 1, order).repeat(theirs.count(), Double.BYTES);
                Layout columns = Layout.strided(DataType.DOUBLE, theirs.count(), width, order);
                long from = (column * order + theirs.first()) * Double.BYTES;
                if (theirs.count() > 0) {
                    window.put(target, (mine.first() + column) * Double.BYTES, columns, a, from, rows);
                }
            }
        }

        double error(int passes) {
            double error = 0;
            for (long index = 0; index < elements(); index++) {
                long row = index % order;
                long column = mine().first() + index / order;
                double expected = (order * row + column) * (passes + 1.0) + passes * (passes + 1.0) / 2;
                error += Math.abs(b.getAtIndex(JAVA_DOUBLE, index) - expected);
            }
            return error;
        }

        Columns mine() {
            return Columns.of(job.rank(), job.size(), order);
        }

        long elements() {
            return a.byteSize() / Double.BYTES;
        }
    }
}

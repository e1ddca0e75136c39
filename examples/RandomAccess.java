// HPC Challenge's RandomAccess: atomic XORs at random places of a table of 2^LOG2_WORDS longs that is spread over the
// ranks. Prints billions of updates a second (GUP/s), and the number of words that end up wrong.
//
//     ./yonder run -n 2 examples/RandomAccess.java 24

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;
import dev.yonder.error.LimitExceededException;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.stream.LongStream;

final class RandomAccess {
    static final int MOST_LOG2_WORDS = 50;
    static final int UPDATES_PER_WORD = 4;

    /** The benchmark's rules let a rank have this many updates under way. */
    static final int MOST_PENDING = 1024;

    /** A table in equal blocks, of which the last ones may be short or empty. A rank owns {@code first} up to {@code end}. */
    record Table(long words, long blockWords, long first, long end) {
        static Table of(Job job, long words) {
            long block = Math.ceilDiv(words, job.size());
            return new Table(
                    words, block, Math.min(words, job.rank() * block), Math.min(words, (job.rank() + 1) * block));
        }
    }

    void main(String[] arguments) {
        Job.run(job -> {
            int log2Words =
                    arguments.length == 1 && arguments[0].matches("\\d{1,2}") ? Integer.parseInt(arguments[0]) : -1;
            if (log2Words < 0 || log2Words > MOST_LOG2_WORDS) {
                job.abort(2, "usage: RandomAccess.java LOG2_WORDS, a whole number from 0 to " + MOST_LOG2_WORDS);
            }
            Table table = Table.of(job, 1L << log2Words);
            try (Window window = Window.allocate(job, (table.end() - table.first()) * Long.BYTES)) {
                measure(job, table, window);
            } catch (LimitExceededException e) {
                job.abort(2, "no room for a table of 2^" + log2Words + " words: " + e.getMessage());
            }
        });
    }

    void measure(Job job, Table table, Window window) {
        for (long index = table.first(); index < table.end(); index++) {
            window.local().setAtIndex(JAVA_LONG, index - table.first(), index);
        }
        window.fence();
        long start = System.nanoTime();
        update(table, window);
        window.fence();
        long nanos = System.nanoTime() - start;
        long errors = job.allReduceLong(Op.SUM, countErrors(table, window.local()));
        if (job.rank() == 0) {
            IO.println(String.format(Locale.ROOT, "GUP/s = %.6f", (double) UPDATES_PER_WORD * table.words() / nanos));
            IO.println("errors = " + errors);
            if (errors != 0) {
                job.abort(1, "updates were lost");
            }
        }
    }

    /** Each rank makes the part of the one sequence of updates that matches its part of the table. */
    void update(Table table, Window window) {
        long random = valueAt(UPDATES_PER_WORD * table.first());
        for (long left = UPDATES_PER_WORD * (table.end() - table.first()); left > 0; left -= MOST_PENDING) {
            for (int i = 0; i < Math.min(left, MOST_PENDING); i++) {
                random = next(random);
                long index = random & (table.words() - 1);
                window.accumulateLong(
                        (int) (index / table.blockWords()), index % table.blockWords() * Long.BYTES, Op.XOR, random);
            }
            window.flushAll();
        }
    }

    /** Walks the whole sequence and undoes the updates to this rank's words with plain stores, trusting no other rank. */
    long countErrors(Table table, MemorySegment block) {
        long random = 1;
        for (long update = 0; update < UPDATES_PER_WORD * table.words(); update++) {
            random = next(random);
            long index = random & (table.words() - 1);
            if (index >= table.first() && index < table.end()) {
                long place = index - table.first();
                block.setAtIndex(JAVA_LONG, place, block.getAtIndex(JAVA_LONG, place) ^ random);
            }
        }
        return LongStream.range(table.first(), table.end())
                .filter(index -> block.getAtIndex(JAVA_LONG, index - table.first()) != index)
                .count();
    }

    /** Multiplies by x, modulo x^64 + x^2 + x + 1 over GF(2). */
    long next(long value) {
        return (value << 1) ^ ((value >> 63) & 7);
    }

    /** Jumps to a value of the sequence, which is x^n, by squaring and multiplying. */
    long valueAt(long n) {
        long power = 1;
        for (int bit = 63; bit >= 0; bit--) {
            power = multiply(power, power);
            if ((n >>> bit & 1) != 0) {
                power = next(power);
            }
        }
        return power;
    }

    long multiply(long left, long right) {
        long product = 0;
        for (int bit = 63; bit >= 0; bit--) {
            product = next(product) ^ ((right >>> bit & 1) * left);
        }
        return product;
    }
}

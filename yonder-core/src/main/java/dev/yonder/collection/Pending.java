package dev.yonder.collection;

import dev.yonder.data.Codec;
import dev.yonder.data.Encoder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The values of a map's unsent changes, each of which has a word in the slot of its key. Not thread-safe. A call that throws has
 * changed nothing.
 */
abstract class Pending<V> {
    /** The room that the values take beside their slots. */
    long bytes;

    /** Numbers lie in the slots themselves, which spares a merge two cache misses and the collector a box to keep. */
    @SuppressWarnings("unchecked") // The codec is that of the type.
    static <V> Pending<V> of(Codec<V> codec) {
        if (codec.equals(Codec.of(Long.class))) {
            return (Pending<V>) new InWord<Long>(value -> value, word -> word);
        } else if (codec.equals(Codec.of(Integer.class))) {
            return (Pending<V>) new InWord<Integer>(value -> value, word -> (int) word);
        } else if (codec.equals(Codec.of(Double.class))) {
            return (Pending<V>) new InWord<Double>(Double::doubleToRawLongBits, Double::longBitsToDouble);
        }
        return new Apart<>(codec);
    }

    /** Keeps the value of the key with a number, in place of any other, and gives its word. */
    abstract long put(int number, V value);

    /** Like {@link #put}, for a value that was combined from the one that a word stands for. */
    abstract long update(long word, V combined);

    abstract V get(long word);

    /** Lets go of the value of the key with a number, if it has one. */
    void remove(int number) {}

    private static final class InWord<V> extends Pending<V> {
        private final ToLongFunction<V> toWord;
        private final LongFunction<V> fromWord;

        InWord(ToLongFunction<V> toWord, LongFunction<V> fromWord) {
            this.toWord = toWord;
            this.fromWord = fromWord;
        }

        @Override
        long put(int number, V value) {
            return toWord.applyAsLong(value);
        }

        @Override
        long update(long word, V combined) {
            return toWord.applyAsLong(combined);
        }

        @Override
        V get(long word) {
            return fromWord.apply(word);
        }
    }

    /** A word is the count of the values that were combined, above the key's number. */
    private static final class Apart<V> extends Pending<V> {
        private static final long ONE_MORE = 1L << Integer.SIZE;

        private final Codec<V> codec;
        private final Encoder scratch = new Encoder();
        private @Nullable Object[] values = {};
        private int[] sizes = {};

        Apart(Codec<V> codec) {
            this.codec = codec;
        }

        @Override
        long put(int number, V value) {
            if (number >= sizes.length) {
                values = Arrays.copyOf(values, 2 * number + 16);
                sizes = Arrays.copyOf(sizes, values.length);
            }
            measure(number, value);
            values[number] = value;
            return ONE_MORE + number;
        }

        @Override
        long update(long word, V combined) {
            // A value can grow as it is combined. Measuring it at each power of two follows that at a constant cost a
            // call.
            if (Long.bitCount((word + ONE_MORE) >>> Integer.SIZE) == 1) {
                measure((int) word, combined);
            }
            values[(int) word] = combined;
            return word + ONE_MORE;
        }

        @Override
        @SuppressWarnings("unchecked") // Only values are stored.
        V get(long word) {
            return (V) Objects.requireNonNull(values[(int) word]);
        }

        @Override
        void remove(int number) {
            if (number < sizes.length) {
                values[number] = null;
                resize(number, 0);
            }
        }

        private void measure(int number, V value) {
            scratch.clear();
            codec.write(value, scratch);
            resize(number, scratch.size());
        }

        private void resize(int number, int size) {
            bytes += (long) size - sizes[number];
            sizes[number] = size;
        }
    }
}

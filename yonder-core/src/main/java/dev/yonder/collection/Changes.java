package dev.yonder.collection;

import dev.yonder.data.Codec;
import dev.yonder.data.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rank's unsent changes to a map, one for each key, in arrays that a key's number indexes. Not thread-safe. A call that throws
 * has changed nothing.
 */
final class Changes<K, V> {
    /** What one change takes beside its key's and value's data. */
    private static final int OVERHEAD_BYTES = 80;

    /** A batch that ends at this size usually stays within the default eager limit. */
    private static final int BATCH_BYTES = 15 << 10;

    /** The kind of a change that has been sent ahead of the others. */
    private static final byte SENT = -1;

    private final Codec<K> keyCodec;
    private final Codec<V> valueCodec;
    private final int ranks;
    private final Encoder key = Encoder.canonical();
    private final Encoder scratch = new Encoder();
    private KeyTable keys = new KeyTable();
    private byte[] kinds = {};
    private @Nullable Object[] values = {};
    /** How many values have been combined into each. */
    private int[] merges = {};

    private int[] valueBytes = {};
    private long bytes;

    /** Changes for one owner, as {@link Shard} reads them. */
    record Batch(int owner, Encoder bytes) {}

    Changes(Codec<K> keyCodec, Codec<V> valueCodec, int ranks) {
        this.keyCodec = keyCodec;
        this.valueCodec = valueCodec;
        this.ranks = ranks;
    }

    long bytes() {
        return bytes;
    }

    /** Needs no lock. */
    int ownerOf(K wanted) {
        return ownerOfHash(KeyTable.shorten(Encoder.stableHash(Objects.requireNonNull(wanted, "key"), keyCodec)));
    }

    private int ownerOfHash(int hash) {
        return (int) ((Integer.toUnsignedLong(hash) * ranks) >>> Integer.SIZE);
    }

    void merge(K changed, V value, BinaryOperator<V> combiner) {
        int number = find(changed);
        V earlier = number < 0 ? null : valueAt(number);
        if (earlier == null) {
            set(number, changed, value, number >= 0 && kinds[number] == Shard.REMOVE ? Shard.PUT : Shard.MERGE);
            return;
        }
        V combined = Objects.requireNonNull(combiner.apply(earlier, value), "the combiner's result");
        // A value can grow as it is combined. Measuring it at each power of two follows that at a constant cost a call.
        if (Integer.bitCount(merges[number] + 1) == 1) {
            resize(number, measure(combined));
        }
        merges[number]++;
        values[number] = combined;
    }

    /** A null value removes. */
    void replace(K changed, @Nullable V value) {
        set(find(changed), changed, value, value == null ? Shard.REMOVE : Shard.PUT);
    }

    /** Gives a key's number, or a negative one, and leaves its bytes in {@link #key}. */
    private int find(K wanted) {
        key.clear();
        keyCodec.write(wanted, key);
        return keys.find(key);
    }

    private void set(int found, K changed, @Nullable V value, byte kind) {
        int size = value == null ? 0 : measure(value);
        int number = found >= 0 ? found : add(changed);
        kinds[number] = kind;
        values[number] = value;
        merges[number] = 1;
        resize(number, size);
    }

    private int add(K added) {
        if (keys.size() == 0 && !added.equals(keyCodec.decode(keyCodec.encode(added)))) {
            throw new IllegalArgumentException("a key of " + keyCodec.schema() + " does not equal its own copy, so its"
                    + " owner could never find it; an array, also in a record, is equal only to itself");
        }
        if (keys.size() == kinds.length) {
            int capacity = Math.max(16, 2 * kinds.length);
            values = Arrays.copyOf(values, capacity);
            merges = Arrays.copyOf(merges, capacity);
            valueBytes = Arrays.copyOf(valueBytes, capacity);
            kinds = Arrays.copyOf(kinds, capacity);
        }
        int number = keys.add(key);
        bytes += OVERHEAD_BYTES + (long) key.size();
        return number;
    }

    /** Takes out all changes. */
    List<Batch> drain() {
        List<Batch> batches = encode(IntStream.range(0, keys.size()).toArray());
        keys = new KeyTable();
        kinds = new byte[0];
        values = new Object[0];
        merges = new int[0];
        valueBytes = new int[0];
        bytes = 0;
        return batches;
    }

    /** Takes out the changes to some keys. */
    List<Batch> drain(List<K> some) {
        int[] numbers = some.stream()
                .mapToInt(this::find)
                .filter(number -> number >= 0)
                .distinct()
                .toArray();
        List<Batch> batches = encode(numbers);
        for (int number : numbers) {
            kinds[number] = SENT;
            values[number] = null;
            resize(number, 0);
        }
        return batches;
    }

    private List<Batch> encode(int[] numbers) {
        List<Batch> batches = new ArrayList<>();
        Map<Integer, Encoder> open = new HashMap<>();
        for (int number : numbers) {
            if (kinds[number] != SENT) {
                encode(number, open, batches);
            }
        }
        return batches;
    }

    private void encode(int number, Map<Integer, Encoder> open, List<Batch> batches) {
        int owner = ownerOfHash(keys.hash(number));
        Encoder out = open.get(owner);
        if (out == null || out.size() >= BATCH_BYTES) {
            out = new Encoder();
            open.put(owner, out);
            batches.add(new Batch(owner, out));
        }
        out.writeByte(kinds[number]);
        keys.write(number, out);
        V value = valueAt(number);
        if (value != null) {
            valueCodec.write(value, out);
        }
    }

    @SuppressWarnings("unchecked") // Only values are stored.
    private @Nullable V valueAt(int number) {
        return (V) values[number];
    }

    private void resize(int number, int size) {
        bytes += (long) size - valueBytes[number];
        valueBytes[number] = size;
    }

    private int measure(V value) {
        scratch.clear();
        valueCodec.write(value, scratch);
        return scratch.size();
    }
}

package dev.yonder.collection;

import dev.yonder.data.Codec;
import dev.yonder.data.Encoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A rank's unsent changes to a map, one for each key. Not thread-safe. A call that throws has changed nothing. */
final class Changes<K, V> {
    /** The objects around one change, beside its key's and value's data. */
    private static final int OVERHEAD_BYTES = 128;

    /** A batch that ends at this size usually stays within the default eager limit. */
    private static final int BATCH_BYTES = 15 << 10;

    private final Codec<K> keys;
    private final Codec<V> values;
    private final int ranks;
    private final Map<K, Change<V>> byKey = new HashMap<>();
    private Encoder scratch = new Encoder();
    private long bytes;
    private boolean keyChecked;

    /** Changes for one owner, as {@link Shard} reads them. */
    record Batch(int owner, Encoder bytes) {}

    Changes(Codec<K> keys, Codec<V> values, int ranks) {
        this.keys = keys;
        this.values = values;
        this.ranks = ranks;
    }

    long bytes() {
        return bytes;
    }

    /** Needs no lock. */
    int ownerOf(K key) {
        return (int) Math.unsignedMultiplyHigh(Encoder.stableHash(Objects.requireNonNull(key, "key"), keys), ranks);
    }

    void merge(K key, V value, BinaryOperator<V> combiner) {
        Change<V> change = byKey.get(key);
        if (change == null || change.value == null) {
            set(key, value, change != null);
            return;
        }
        V combined = Objects.requireNonNull(combiner.apply(change.value, value), "the combiner's result");
        // A value can grow as it is combined. Measuring it at each power of two follows that at a constant cost a call.
        if (Integer.bitCount(change.merges + 1) == 1) {
            resize(change, measure(key, combined));
        }
        change.merges++;
        change.value = combined;
    }

    void set(K key, @Nullable V value, boolean replaces) {
        long size = measure(key, value);
        Change<V> change = byKey.get(key);
        if (change == null) {
            checkFirstKey(key);
            change = new Change<>(ownerOf(key));
            byKey.put(key, change);
        }
        change.value = value;
        change.replaces = replaces;
        change.merges = 1;
        resize(change, size);
    }

    /** Takes out all changes. */
    List<Batch> drain() {
        List<Batch> batches = encode(byKey);
        byKey.clear();
        bytes = 0;
        scratch = new Encoder();
        return batches;
    }

    /** Takes out the changes to some keys. */
    List<Batch> drain(List<K> some) {
        Map<K, Change<V>> chosen = new HashMap<>();
        for (K key : some) {
            Change<V> change = byKey.get(key);
            if (change != null) {
                chosen.put(key, change);
            }
        }
        List<Batch> batches = encode(chosen);
        chosen.forEach((key, change) -> {
            byKey.remove(key);
            bytes -= change.bytes;
        });
        return batches;
    }

    private List<Batch> encode(Map<K, Change<V>> changes) {
        List<Batch> batches = new ArrayList<>();
        Map<Integer, Encoder> open = new HashMap<>();
        changes.forEach((key, change) -> {
            Encoder out = open.get(change.owner);
            if (out == null || out.size() >= BATCH_BYTES) {
                out = new Encoder();
                open.put(change.owner, out);
                batches.add(new Batch(change.owner, out));
            }
            out.writeByte(change.value == null ? Shard.REMOVE : change.replaces ? Shard.PUT : Shard.MERGE);
            write(key, change.value, out);
        });
        return batches;
    }

    private void resize(Change<V> change, long size) {
        bytes += size - change.bytes;
        change.bytes = size;
    }

    private long measure(K key, @Nullable V value) {
        scratch.clear();
        write(key, value, scratch);
        return (long) OVERHEAD_BYTES + scratch.size();
    }

    private void write(K key, @Nullable V value, Encoder out) {
        keys.write(key, out);
        if (value != null) {
            values.write(value, out);
        }
    }

    private void checkFirstKey(K key) {
        if (!keyChecked && !key.equals(keys.decode(keys.encode(key)))) {
            throw new IllegalArgumentException(
                    "a key of " + keys.schema() + " does not equal its own copy, so its owner"
                            + " could never find it; an array, also in a record, is equal only to itself");
        }
        keyChecked = true;
    }
}

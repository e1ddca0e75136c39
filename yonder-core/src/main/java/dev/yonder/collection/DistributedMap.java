package dev.yonder.collection;

import dev.yonder.ActiveMessage;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.data.Decoder;
import dev.yonder.data.Encoder;
import dev.yonder.data.Op;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.PeerFailedException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A map whose entries are spread over a team by a hash of their encoded keys. Any rank changes or reads any entry, and the
 * owner's program takes no part. Every method is thread-safe.
 *
 * {@snippet :
 * try (var counts = DistributedMap.open(job, Codec.of(String.class), Codec.of(Long.class), Long::sum)) {
 *     counts.merge("ranks", 1L);
 *     counts.fence();
 *     IO.println(counts.get("ranks"));
 * }
 * }
 *
 * <p>{@link #merge}, {@link #put} and {@link #remove} collect in a buffer, where those of one key become one. They have taken
 * effect after the next {@link #fence}, and this rank's own reads see them at once. They wait only when the buffer is full,
 * while its owners have no room, and never in a handler. The map keeps copies, so a key or value may be changed after the
 * call. Neither may be null.
 *
 * <p>If a change is lost, because a combiner threw, a codec threw at its owner or that rank died, every member's next fence throws,
 * and the map can only be closed.
 *
 * @param <K> the keys, which must equal their decoded copies
 * @param <V> the values
 */
public final class DistributedMap<K, V> implements AutoCloseable {
    private static final long BUFFER_BYTES = 32 << 20;

    /** What handlers may leave to a thread that waits for room, beyond one buffer. */
    private static final long BACKLOG_BYTES = 64 << 20;

    /** Keys that are asked for at once. */
    private static final int OPEN_READS = 4096;

    private final Team team;
    private final Codec<K> keys;
    private final Codec<V> values;
    private final BinaryOperator<V> combinerHere;
    private final long bufferBytes;
    private final Shard<K, V> shard;
    private final ActiveMessage owners;
    private final BatchOutbox outbox;

    /** Its monitor guards it, and keeps batches in order. Nothing waits under it. */
    private final PendingChanges<K, V> changes;

    private volatile boolean closed;

    private DistributedMap(Team team, Codec<K> keys, Codec<V> values, BinaryOperator<V> combiner, long bufferBytes) {
        this.team = team;
        this.keys = keys;
        this.values = values;
        BinaryOperator<V> checked =
                (old, added) -> Objects.requireNonNull(combiner.apply(old, added), "the combiner's result");
        this.bufferBytes = bufferBytes;
        this.changes = new PendingChanges<>(keys, values, team.size());
        this.shard = new Shard<>(team.rank(), keys, values, checked);
        CollectiveChecks.requireSameSchema(team, "maps", keys.schema() + " to " + values.schema());
        this.owners = ActiveMessage.register(team, "DistributedMap", shard);
        this.outbox = new BatchOutbox(owners, shard::lose);
        this.combinerHere = changes.mayShareValues() ? shard.combiner : checked;
    }

    /**
     * Makes an empty map with a buffer of 32 MiB. Collective; waits. The team must stay open while the map is.
     *
     * @param combiner joins an earlier value with a later one, at the sender or in a handler at the owner. It is associative,
     *     does not wait, and does not use the map. It gets the map's own copies, which it may change and return. Different ranks'
     *     values come in any order.
     */
    public static <K, V> DistributedMap<K, V> open(
            Team team, Codec<K> keys, Codec<V> values, BinaryOperator<V> combiner) {
        return open(team, keys, values, combiner, BUFFER_BYTES);
    }

    /** Like {@link #open(Team, Codec, Codec, BinaryOperator)}, with the rough size of this rank's unsent changes. */
    public static <K, V> DistributedMap<K, V> open(
            Team team, Codec<K> keys, Codec<V> values, BinaryOperator<V> combiner, long bufferBytes) {
        if (bufferBytes <= 0 || bufferBytes > 1 << 30) {
            throw new IllegalArgumentException("a map's buffer has from 1 byte to 1 GiB, not " + bufferBytes);
        }
        return new DistributedMap<>(team, keys, values, Objects.requireNonNull(combiner, "combiner"), bufferBytes);
    }

    /** Combines a value with the key's, or stores it if the key has none. */
    public void merge(K key, V value) {
        Objects.requireNonNull(key, "key");
        Objects.requireNonNull(value, "value");
        while (true) {
            synchronized (changes) {
                if (hasRoom()) {
                    changes.merge(key, value, combinerHere);
                    return;
                }
            }
            flush();
        }
    }

    /** Stores a value in place of the key's. */
    public void put(K key, V value) {
        replace(key, Objects.requireNonNull(value, "value"));
    }

    /** Removes a key's entry, if it has one. */
    public void remove(K key) {
        replace(key, null);
    }

    private void replace(K key, @Nullable V value) {
        Objects.requireNonNull(key, "key");
        while (true) {
            synchronized (changes) {
                if (hasRoom()) {
                    changes.replace(key, value);
                    return;
                }
            }
            flush();
        }
    }

    private boolean hasRoom() {
        checkUsable();
        if (outbox.bytesFromHandlers() > bufferBytes + BACKLOG_BYTES && ActiveMessage.inHandler()) {
            throw new LimitExceededException("a handler cannot wait until a map's owners have room, and "
                    + outbox.bytesFromHandlers() + " bytes of handlers' changes are unsent; this change was not made");
        }
        return changes.bytes() < bufferBytes;
    }

    /** Gives a copy of a key's value, or null if it has none. Waits for the owner, unless that is this rank and its changes have taken effect. */
    public @Nullable V get(K key) {
        return getAll(List.of(key)).get(key);
    }

    /** Gives copies of the entries that these keys have. It asks each owner for many at once, and waits for all. */
    public Map<K, V> getAll(Collection<? extends K> wanted) {
        checkUsable();
        List<K> all = List.copyOf(wanted);
        Map<K, V> found = new HashMap<>();
        for (int from = 0; from < all.size(); from += OPEN_READS) {
            read(all.subList(from, Math.min(all.size(), from + OPEN_READS)), found);
        }
        return found;
    }

    private void read(List<K> wanted, Map<K, V> found) {
        Map<Integer, List<K>> byOwner = new HashMap<>();
        wanted.forEach(key ->
                byOwner.computeIfAbsent(ownerOf(key), _ -> new ArrayList<>()).add(key));
        boolean ownAreCurrent;
        synchronized (changes) {
            // The reads go to the same handlers after these changes, so their replies prove that the changes have been
            // sent.
            post(changes.drain(wanted));
            ownAreCurrent = shard.ownBatches.get() == 0 && !ActiveMessage.inHandler();
        }
        outbox.send();
        List<K> own = ownAreCurrent ? byOwner.remove(team.rank()) : null;
        Map<Integer, Request<byte[]>> replies = new HashMap<>();
        byOwner.forEach((owner, asked) -> {
            Encoder out = new Encoder();
            out.writeCount(asked.size());
            asked.forEach(key -> keys.write(key, out));
            replies.put(owner, owners.callBytes(owner, out.segment()));
        });
        if (own != null) {
            own.forEach(key -> found.computeIfAbsent(key, shard::copyOf));
        }
        byOwner.forEach((owner, asked) -> {
            Decoder in = new Decoder(MemorySegment.ofArray(
                    Objects.requireNonNull(replies.get(owner)).await()));
            for (K key : asked) {
                if (in.readBoolean()) {
                    found.put(key, values.read(in));
                }
            }
        });
    }

    /** Under the monitor of the changes. */
    private List<BatchOutbox.Entry> post(List<PendingChanges.Batch> batches) {
        for (PendingChanges.Batch batch : batches) {
            if (batch.owner() == team.rank()) {
                shard.ownBatches.incrementAndGet();
            }
        }
        return outbox.add(batches);
    }

    /** Sends this rank's changes now. Not collective. Waits until they have left, which is before they take effect. */
    public void flush() {
        List<BatchOutbox.Entry> batches;
        synchronized (changes) {
            checkUsable();
            batches = post(changes.drain());
        }
        outbox.send();
        if (!ActiveMessage.inHandler()) {
            batches.forEach(BatchOutbox.Entry::awaitLeft);
        }
    }

    /** Waits until every member has called it, and all their earlier changes have taken effect. Collective. */
    public void fence() {
        checkOpen();
        // Until a member comes here, it may be reading its entries as the last fence left them.
        team.barrier();
        try {
            synchronized (changes) {
                post(changes.drain());
            }
            outbox.send();
        } catch (PeerFailedException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            shard.lose(e);
        }
        team.quiesce();
        RuntimeException own = shard.failure.get();
        int failed = team.allReduceInt(Op.MIN, own == null ? team.size() : team.rank());
        if (failed < team.size()) {
            RuntimeException shared = CollectiveChecks.share(team, failed, own, "a distributed map lost a change");
            shard.failure.compareAndSet(null, shared);
            throw shared;
        }
    }

    /**
     * {@return a view of the entries that this rank owns, which cannot be changed through it} After a fence it stays as it is
     * until the next, unless some rank meanwhile flushes, fills its buffer, or reads a key that it has changed. It outlasts
     * {@link #close}.
     */
    public Map<K, V> local() {
        return Collections.unmodifiableMap(shard.entries);
    }

    /** {@return the rank that owns a key} Never waits. */
    public int ownerOf(K key) {
        return changes.ownerOf(key);
    }

    /** {@return the codec of the keys} */
    public Codec<K> keyCodec() {
        return keys;
    }

    /** {@return the codec of the values} */
    public Codec<V> valueCodec() {
        return values;
    }

    /**
     * Sends what is left, and ends this rank's use of the map. Others can still reach its entries. It waits only at the limit of
     * {@code yonder.message.pending}.
     */
    @Override
    public void close() {
        synchronized (changes) {
            if (closed) {
                return;
            }
            closed = true;
        }
        try {
            synchronized (changes) {
                if (shard.failure.get() == null) {
                    post(changes.drain());
                }
            }
        } finally {
            outbox.close();
        }
    }

    private void checkUsable() {
        checkOpen();
        shard.checkSound();
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the map is closed");
        }
    }
}

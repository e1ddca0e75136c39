package dev.yonder.collection;

import dev.yonder.Message;
import dev.yonder.MessageHandler;
import dev.yonder.data.Codec;
import dev.yonder.data.Decoder;
import dev.yonder.data.Encoder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The entries that one rank owns, and their handler, which is their only writer. A plain message is a run of changes: a kind, a
 * key and, unless it removes, a value. A call is a count and that many keys, and its reply has for each a boolean and any value.
 */
final class Shard<K, V> implements MessageHandler {
    static final byte MERGE = 0;
    static final byte PUT = 1;
    static final byte REMOVE = 2;

    final Map<K, V> entries = new ConcurrentHashMap<>();

    /** The first reason why a change was lost on this rank. */
    final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    /** The batches that this rank has made for itself, and that have not been applied. */
    final AtomicLong ownBatches = new AtomicLong();

    private final int rank;
    private final Codec<K> keys;
    private final Codec<V> values;

    /** The program's combiner, whose failure breaks the map. */
    final BinaryOperator<V> combiner;

    Shard(int rank, Codec<K> keys, Codec<V> values, BinaryOperator<V> combiner) {
        this.rank = rank;
        this.keys = keys;
        this.values = values;
        this.combiner = (old, added) -> {
            try {
                return combiner.apply(old, added);
            } catch (RuntimeException | Error e) {
                // It may have changed the old value by half, which nobody must read once the entry is unlocked.
                lose(e);
                throw e;
            }
        };
    }

    @Override
    public void handle(Message message) {
        Decoder in = new Decoder(message.payload());
        if (message.awaitsReply()) {
            checkSound();
            message.reply(lookUp(in).segment());
            return;
        }
        try {
            while (in.remaining() > 0) {
                apply(in.readByte(), keys.read(in), in);
            }
        } catch (RuntimeException e) {
            lose(e);
        }
        if (message.source() == rank) {
            ownBatches.decrementAndGet();
        }
    }

    /** Gives a copy of a key's value, on any thread. The entry is locked meanwhile, since a combiner may change it in place. */
    @Nullable
    V copyOf(K key) {
        Encoder out = new Encoder();
        V found = entries.computeIfPresent(key, (_, value) -> {
            values.write(value, out);
            return value;
        });
        checkSound();
        return found == null ? null : values.read(new Decoder(out.segment()));
    }

    /** Notes why a change was lost. */
    void lose(Throwable cause) {
        failure.compareAndSet(null, cause instanceof RuntimeException known ? known : new IllegalStateException(cause));
    }

    void checkSound() {
        RuntimeException cause = failure.get();
        if (cause != null) {
            throw new IllegalStateException("the map has lost a change, and can only be closed: " + cause, cause);
        }
    }

    private void apply(byte kind, K key, Decoder in) {
        switch (kind) {
            case MERGE -> entries.merge(key, values.read(in), combiner);
            case PUT -> entries.put(key, values.read(in));
            default -> entries.remove(key);
        }
    }

    private Encoder lookUp(Decoder in) {
        Encoder out = new Encoder();
        for (int left = in.readCount(0); left > 0; left--) {
            V value = entries.get(keys.read(in));
            out.writeBoolean(value != null);
            if (value != null) {
                values.write(value, out);
            }
        }
        return out;
    }
}

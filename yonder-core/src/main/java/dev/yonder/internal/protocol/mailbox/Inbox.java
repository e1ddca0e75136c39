package dev.yonder.internal.protocol.mailbox;

import dev.yonder.internal.channel.Frame;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What has arrived for one round. A round that outgrows its quota is dropped whole. Guarded by the engine lock. */
final class Inbox {
    private final NavigableMap<Integer, Unpacker> bySender = new TreeMap<>();
    private final Quota quota;
    private boolean overflowed;

    Inbox(Quota quota) {
        this.quota = quota;
    }

    void keep(int source, Frame batch) {
        overflowed |= !quota.take(batch.payloadBytes());
        if (overflowed) {
            bySender.clear();
            return;
        }
        long[] words = new long[batch.payloadBytes() / Long.BYTES];
        batch.copyPayload(MemorySegment.ofArray(words), 0);
        bySender.computeIfAbsent(source, Unpacker::new).add(words);
    }

    boolean hasOverflowed() {
        return overflowed;
    }

    /** Gives the records by sender, and makes room for another round. */
    List<Unpacker> empty() {
        List<Unpacker> senders = List.copyOf(bySender.values());
        bySender.clear();
        quota.renew();
        return senders;
    }
}

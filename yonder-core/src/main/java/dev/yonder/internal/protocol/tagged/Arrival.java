package dev.yonder.internal.protocol.tagged;

import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.message.Offer.Descriptor;
import org.jspecify.annotations.Nullable;

/** A message that has arrived and has not been received. It keeps its sender's credit until it is. */
public final class Arrival {
    final Peer peer;
    final int tag;
    final long bytes;
    final int cost;
    /** The payload, unless it is still with the sender. */
    final @Nullable Buffer buffer;

    final @Nullable Descriptor offered;

    /** Counts the team's arrivals. */
    long order;

    /** This message's places in the lists of the {@link MatchTable}. */
    MatchTable.@Nullable Place places;

    @Nullable
    Arrival older;

    @Nullable
    Arrival newer;

    Arrival(Peer peer, int tag, long bytes, int cost, @Nullable Buffer buffer, @Nullable Descriptor offered) {
        this.peer = peer;
        this.tag = tag;
        this.bytes = bytes;
        this.cost = cost;
        this.buffer = buffer;
        this.offered = offered;
    }
}

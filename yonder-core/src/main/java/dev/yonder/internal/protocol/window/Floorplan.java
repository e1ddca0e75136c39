package dev.yonder.internal.protocol.window;

import dev.yonder.internal.protocol.window.access.Extent;
import dev.yonder.internal.protocol.window.part.Bells;
import dev.yonder.internal.protocol.window.part.Header;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Where things lie in the region of one host. Every member works it out alike from the cards.
 *
 * <pre>
 * | the host's count of sleepers | a header for each member there | their parts, in rank order |
 * </pre>
 *
 * An exposed or dynamic window, and a rank that shares no memory, has a private region with one header.
 */
final class Floorplan {
    private static final long PAGE_BYTES = 4096;

    /** Parts that need not be contiguous share no pair of cache lines. */
    private static final long LEAST_ALIGNMENT = 128;

    private final Wish wish;
    private final Card[] cards;
    private final int[] mates;
    private final long[] starts;
    private final long bytes;

    Floorplan(Wish wish, Card[] cards, int self) {
        this.wish = wish;
        this.cards = cards;
        long host = cards[self].host();
        this.mates = IntStream.range(0, cards.length)
                .filter(rank -> rank == self || (host != Card.ALONE && cards[rank].host() == host))
                .toArray();
        this.starts = new long[mates.length];
        long end = headerStart(mates.length);
        for (int i = 0; i < mates.length; i++) {
            Card card = cards[mates[i]];
            long alignment = Math.max(card.alignment(), card.bytes() >= PAGE_BYTES ? PAGE_BYTES : LEAST_ALIGNMENT);
            starts[i] = wish.contiguous() && i > 0 ? end : Math.ceilDiv(end, alignment) * alignment;
            end = starts[i] + (wish.kind() == Wish.Kind.ALLOCATE ? card.bytes() : 0);
        }
        this.bytes = end;
    }

    /** The members that share the region, in order. The first creates it. */
    int[] mates() {
        return mates;
    }

    long bytes() {
        return bytes;
    }

    private long headerStart(int mate) {
        return Bells.BYTES + mate * Header.bytes(cards.length);
    }

    Header header(MemorySegment region, int mate) {
        return new Header(region.asSlice(headerStart(mate), Header.bytes(cards.length)));
    }

    MemorySegment part(MemorySegment region, int mate) {
        return region.asSlice(starts[mate], cards[mates[mate]].bytes());
    }

    /** All parts and what lies between them. */
    MemorySegment parts(MemorySegment region) {
        return region.asSlice(starts[0], bytes - starts[0]);
    }

    long process(int rank) {
        return cards[rank].process();
    }

    /** The sizes that the region is for, in words. */
    String describe() {
        int largest = mates[0];
        for (int mate : mates) {
            largest = cards[mate].bytes() > cards[largest].bytes() ? mate : largest;
        }
        return "of the " + mates.length + " parts there, the largest is rank " + largest + "'s, of "
                + cards[largest].bytes() + " bytes";
    }

    Extent[] extents() {
        Map<Long, Long> usedOnHost = new HashMap<>();
        Extent[] extents = new Extent[cards.length];
        for (int rank = 0; rank < cards.length; rank++) {
            Card card = cards[rank];
            long skew = card.skew();
            if (wish.contiguous() && card.host() != Card.ALONE) {
                skew = (usedOnHost.merge(card.host(), card.bytes(), Long::sum) - card.bytes()) & Card.SKEW_MASK;
            }
            extents[rank] = new Extent(wish.kind() == Wish.Kind.DYNAMIC ? Extent.DYNAMIC : card.bytes(), skew);
        }
        return extents;
    }
}

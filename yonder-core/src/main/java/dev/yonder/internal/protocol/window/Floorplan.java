package dev.yonder.internal.protocol.window;

import dev.yonder.internal.protocol.collective.Hosts;
import dev.yonder.internal.protocol.window.access.Extent;
import dev.yonder.internal.protocol.window.part.Bells;
import dev.yonder.internal.protocol.window.part.Header;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntFunction;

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
    private final Hosts hosts;
    private final int self;
    /** One for each member, or a single one if all are equal. */
    private final Card[] cards;

    private final int[] mates;
    private final long[] starts;
    private final long bytes;

    Floorplan(Wish wish, Card[] cards, Hosts hosts, int self) {
        this.wish = wish;
        this.cards = cards;
        this.hosts = hosts;
        this.self = self;
        this.mates = wish.kind() == Wish.Kind.ALLOCATE ? hosts.ranksBeside(self) : new int[] {self};
        this.starts = new long[mates.length];
        long end = headerStart(mates.length);
        for (int i = 0; i < mates.length; i++) {
            Card card = card(mates[i]);
            long alignment = Math.max(card.alignment(), card.bytes() >= PAGE_BYTES ? PAGE_BYTES : LEAST_ALIGNMENT);
            starts[i] = wish.contiguous() && i > 0 ? end : Math.ceilDiv(end, alignment) * alignment;
            end = starts[i] + roomFor(card);
        }
        this.bytes = end;
    }

    /** An adopted part lies elsewhere, and the region only says where. */
    private long roomFor(Card card) {
        if (wish.adopts()) {
            return AdoptedParts.NOTE_BYTES;
        }
        return wish.kind() == Wish.Kind.ALLOCATE ? card.bytes() : 0;
    }

    private Card card(int rank) {
        return cards[cards.length == 1 ? 0 : rank];
    }

    /** The members that share the region, in order. The first creates it. */
    int[] mates() {
        return mates;
    }

    long bytes() {
        return bytes;
    }

    private long headerStart(int mate) {
        return Bells.BYTES + mate * Header.bytes(mates.length);
    }

    Header header(MemorySegment region, int mate) {
        return new Header(region.asSlice(headerStart(mate), Header.bytes(mates.length)), mates, self);
    }

    MemorySegment part(MemorySegment region, int mate) {
        return region.asSlice(starts[mate], roomFor(card(mates[mate])));
    }

    /** All parts and what lies between them. */
    MemorySegment parts(MemorySegment region) {
        return region.asSlice(starts[0], bytes - starts[0]);
    }

    /** The sizes that the region is for, in words. */
    String describe() {
        int largest = mates[0];
        for (int mate : mates) {
            largest = card(mate).bytes() > card(largest).bytes() ? mate : largest;
        }
        return "of the " + mates.length + " parts there, the largest is rank " + largest + "'s, of "
                + card(largest).bytes() + " bytes";
    }

    /** Gives each member's extent. Equal parts need no table by rank. */
    IntFunction<Extent> extents() {
        if (cards.length > 1) {
            long[] usedOnHost = new long[hosts.count()];
            Extent[] extents = new Extent[cards.length];
            for (int rank = 0; rank < cards.length; rank++) {
                extents[rank] = extent(cards[rank], usedOnHost[hosts.hostOf(rank)]);
                usedOnHost[hosts.hostOf(rank)] += cards[rank].bytes();
            }
            return rank -> extents[rank];
        }
        if (!wish.contiguous()) {
            Extent extent = extent(cards[0], 0);
            return _ -> extent;
        }
        // The skews of a host's parts repeat after so many.
        Extent[] byMate = new Extent[(int) Card.SKEW_MASK + 1];
        Arrays.setAll(byMate, mate -> extent(cards[0], mate * cards[0].bytes()));
        return rank -> byMate[hosts.mateOf(rank) % byMate.length];
    }

    private Extent extent(Card card, long bytesBeforeOnHost) {
        return new Extent(
                wish.kind() == Wish.Kind.DYNAMIC ? Extent.DYNAMIC : card.bytes(),
                wish.contiguous() ? bytesBeforeOnHost & Card.SKEW_MASK : card.skew());
    }
}

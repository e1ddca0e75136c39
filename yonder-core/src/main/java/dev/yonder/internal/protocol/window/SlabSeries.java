package dev.yonder.internal.protocol.window;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.memory.RevocableViews;
import dev.yonder.internal.transport.SharedMemory.Region;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The slabs from which a team cuts the small windows that it makes in quick succession. The first has room for one window,
 * and each further one is twice as large, so a program that makes few windows wastes little. Two slabs of the largest size
 * then take turns. The members on a host give their series the same calls, and so cut the same pieces. One thread at a
 * time uses a series.
 */
final class SlabSeries {
    /** The largest slab has this much for each member that maps it. An open window keeps its whole slab. */
    private static final long MOST_BYTES_PER_MEMBER = 512 << 10;

    /** A window gets a region of its own unless the largest slab holds this many of its size. */
    private static final int FEWEST_PIECES = 4;

    /** The votes, of which the team's least counts. This one says that a member has no series. */
    private static final long ENDED = 0;

    /** The member may still access its previous slab. */
    static final long IN_USE = 1;

    private static final long REVOKED = 2;

    private final Consumer<Slab> closer;
    private @Nullable Slab current;
    private @Nullable Slab previous;
    private boolean mayReuse;
    private boolean used;

    /** The {@code closer} is given each slab that the series has done with. */
    SlabSeries(Consumer<Slab> closer) {
        this.closer = closer;
    }

    boolean hasBegun() {
        return current != null;
    }

    /** What this rank tells the team before each window. */
    long vote() {
        if (current == null) {
            return ENDED;
        }
        return previous == null || previous.tryRevoke() ? REVOKED : IN_USE;
    }

    /** Takes the least of all members' votes. */
    void agree(long least) {
        mayReuse = least == REVOKED;
        if (least == ENDED) {
            end();
        }
    }

    /** Cuts a window's region from a slab that the host has already. Returns null if none has room. */
    @Nullable
    Region cut(RegionLayout layout) {
        Slab slab = current;
        if (slab == null || !isSmall(layout)) {
            return null;
        }
        if (!slab.hasRoomFor(layout.bytes())) {
            Slab other = previous;
            if (other == null || !mayReuse) {
                return null;
            }
            other.reuse();
            previous = null;
            slab = moveOnTo(other);
        }
        return cut(slab, layout);
    }

    private Region cut(Slab slab, RegionLayout layout) {
        used = true;
        return slab.cut(layout.bytes(), layout.isCreator());
    }

    /** Allocates the next slab, or only the window's own region if the host has no room for more. */
    Region allocate(RegionLayout layout, LongFunction<Region> allocator) {
        // Without views, only the end of a region makes the program's segments invalid, so windows must not share one.
        if (current != null && isSmall(layout) && RevocableViews.arePossible()) {
            long doubled = 2 * RegionLayout.wholePages(current.bytes());
            try {
                return allocator.apply(Math.clamp(doubled, layout.bytes(), mostBytes(layout)));
            } catch (LimitExceededException noRoom) {
                // The window alone may still fit.
            }
        }
        return allocator.apply(layout.bytes());
    }

    /** Goes on with the region that {@link #allocate} gave on this host, and returns the window's region. */
    Region continueWith(Region region, RegionLayout layout) {
        if (!isSmall(layout)) {
            return region;
        }
        return cut(moveOnTo(new Slab(region, region.memory().byteSize() == mostBytes(layout))), layout);
    }

    private Slab moveOnTo(Slab next) {
        retire(previous);
        previous = current != null && current.isReusable() ? current : null;
        if (previous == null) {
            retire(current);
        }
        current = next;
        return next;
    }

    private static boolean isSmall(RegionLayout layout) {
        return layout.bytes() <= mostBytes(layout) / FEWEST_PIECES;
    }

    private static long mostBytes(RegionLayout layout) {
        return MOST_BYTES_PER_MEMBER * layout.hostMembers().length;
    }

    /** The number of its slabs that hold no window. */
    int spare() {
        return (current != null && current.isSpare() ? 1 : 0) + (previous != null && previous.isSpare() ? 1 : 0);
    }

    /** Ends the series unless a window has been cut since the last call, and tells whether it did. */
    boolean endIfUnused() {
        boolean unused = !used;
        used = false;
        if (unused) {
            end();
        }
        return unused;
    }

    /** Makes the next window start from the beginning. */
    void end() {
        retire(previous);
        retire(current);
        previous = null;
        current = null;
    }

    private void retire(@Nullable Slab slab) {
        if (slab != null) {
            closer.accept(slab);
        }
    }
}

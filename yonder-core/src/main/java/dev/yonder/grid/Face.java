package dev.yonder.grid;

import dev.yonder.GpuBuffer;
import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * The data of one channel of a halo: the owned sites that are sent in one direction, and the ghosts on the opposite
 * side that receive the neighbour's. Edges and corners count as faces. The fields lie one after another in the buffer.
 */
final class Face {
    private static final long CACHE_LINE = 64;

    private final Layout[] outgoing;
    private final Layout[] incoming;
    private final Route route;

    Face(Block block, int[] offset, Layout[] sites) {
        Box owned = block.owned();
        Box sent = owned;
        Box ghosts = owned;
        for (int dimension = 0; dimension < offset.length; dimension++) {
            int width = block.ghost(dimension);
            int from = owned.from(dimension);
            int to = owned.to(dimension);
            if (offset[dimension] > 0) {
                sent = sent.with(dimension, to - width, to);
                ghosts = ghosts.with(dimension, from - width, from);
            } else if (offset[dimension] < 0) {
                sent = sent.with(dimension, from, from + width);
                ghosts = ghosts.with(dimension, to, to + width);
            }
        }
        outgoing = layouts(block, sent, sites);
        incoming = layouts(block, ghosts, sites);
        route = Route.of(
                block.grid().rankAtOffset(offset),
                block.grid().rankAtOffset(Offsets.opposite(offset)),
                Arrays.stream(outgoing).mapToLong(Face::padded).sum());
    }

    Route route() {
        return route;
    }

    /** Packs or unpacks one of several equal shares of each field. An empty buffer stands for no neighbour. */
    void copy(boolean packing, MemorySegment[] fields, MemorySegment buffer, int share, int shares) {
        long start = 0;
        for (int field = 0; field < fields.length && buffer.byteSize() > 0; field++) {
            Layout layout = packing ? outgoing[field] : incoming[field];
            long from = boundary(layout, share, shares);
            long bytes = boundary(layout, share + 1, shares) - from;
            if (packing) {
                layout.pack(fields[field], 0, from, buffer, start + from, bytes);
            } else {
                layout.unpack(fields[field], 0, from, buffer, start + from, bytes);
            }
            start += padded(layout);
        }
    }

    /** Packs or unpacks fields that are on a GPU. */
    void copy(boolean packing, List<GpuBuffer> fields, MemorySegment buffer) {
        long start = 0;
        for (int field = 0; field < fields.size() && buffer.byteSize() > 0; field++) {
            Layout layout = packing ? outgoing[field] : incoming[field];
            GpuBuffer sites = fields.get(field).select(layout);
            if (packing) {
                sites.copyTo(buffer.asSlice(start, layout.bytes()));
            } else {
                sites.copyFrom(buffer.asSlice(start, layout.bytes()));
            }
            start += padded(layout);
        }
    }

    private static long boundary(Layout layout, int share, int shares) {
        return share == shares ? layout.bytes() : (layout.bytes() / shares * share) & -CACHE_LINE;
    }

    private static long padded(Layout layout) {
        return (layout.bytes() + Long.BYTES - 1) & -Long.BYTES;
    }

    private static Layout[] layouts(Block block, Box box, Layout[] sites) {
        return Arrays.stream(sites).map(site -> block.layout(box, site)).toArray(Layout[]::new);
    }
}

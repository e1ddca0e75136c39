package dev.yonder.mpi.comm;

import dev.yonder.Team;
import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.Items;
import java.lang.foreign.MemorySegment;

/**
 * Broadcasts in which only the root knows the length, since programs give the other ranks a larger count. The length travels
 * first, in a frame whose room all ranks work out from the last calls. Data that fits rides along, so a loop of small broadcasts
 * takes one step for each.
 */
public final class Broadcasts {
    /** Copying more than this through the frame costs as much as a step of its own. */
    private static final long MOST_FRAMED_BYTES = 4096;

    private final Team team;
    /** The length, and then the room for data. */
    private long[] words = new long[1];

    private MemorySegment frame = MemorySegment.ofArray(words);
    private long lastWanted;

    Broadcasts(Team team) {
        this.team = team;
    }

    /** Sends the root's items, or receives at most so many. */
    public void run(int root, Items items) {
        boolean isRoot = team.rank() == root;
        MemorySegment used = frame;
        long room = used.byteSize() - Long.BYTES;
        if (isRoot) {
            words[0] = items.bytes();
            if (items.bytes() <= room) {
                items.pack(used, Long.BYTES);
            }
        }
        team.broadcast(root, used);
        long bytes = words[0];
        resize(bytes <= MOST_FRAMED_BYTES ? bytes : 0);
        if (bytes > room) {
            runUnframed(root, items, bytes);
        } else if (!isRoot) {
            items.unpack(used, Long.BYTES, bytes);
        }
    }

    private void runUnframed(int root, Items items, long bytes) {
        if (team.rank() == root) {
            team.broadcast(root, items.source());
            return;
        }
        // A rank with too little room still takes part, so that the others are not held up.
        team.broadcast(
                root,
                bytes > items.bytes()
                        ? Buffers.scratch(bytes)
                        : items.destination().asSlice(0, bytes));
        items.requireRoomFor(bytes);
        items.settle(bytes);
    }

    /** Room for the larger of the last two calls suits programs that send a count and then the data. */
    private void resize(long wanted) {
        long bytes = Long.BYTES + Math.max(wanted, lastWanted);
        lastWanted = wanted;
        if (bytes != frame.byteSize()) {
            if (bytes > (long) words.length * Long.BYTES) {
                words = new long[(int) Math.ceilDiv(bytes, Long.BYTES)];
            }
            frame = MemorySegment.ofArray(words).asSlice(0, bytes);
        }
    }
}

package dev.yonder.mpj;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;

/**
 * Tells a probe the size of a message's elements. MPJ Express sends that with each message, and programs read the count from the
 * probe's status with no datatype. Yonder's messages are bytes, so a sender notes the size in a table in its own part of a
 * window, where only a probe looks it up.
 *
 * <p>An entry is a hash of the receiver, the tag and the length, with the size in its lowest bits. If messages that are alike in
 * all three have had elements of different sizes, the size is unknown.
 */
public final class ElementSizes {
    /** Stands for the size of the elements of a message of objects. */
    public static final int OBJECTS = 15;
    /** Stands for a size that is not known. */
    public static final int UNKNOWN = 0;

    private static final int SLOT_BITS = 15;
    private static final long SIZE_MASK = 15;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private final Window window;
    private final MemorySegment own;

    /** Is collective. */
    public ElementSizes(Job job) {
        window = Window.allocate(job, (long) Long.BYTES << SLOT_BITS);
        own = window.local();
    }

    private static long keyOf(int receiver, int tag, long bytes) {
        long mixed = (((long) receiver << Integer.SIZE | tag) * GOLDEN_RATIO + bytes) * GOLDEN_RATIO;
        return (mixed ^ mixed >>> Integer.SIZE) * GOLDEN_RATIO & ~SIZE_MASK;
    }

    private static long offsetOf(long key) {
        return (key >>> (Long.SIZE - SLOT_BITS)) * Long.BYTES;
    }

    /** Comes before the send, which publishes the entry. The receiver is a rank of the job. */
    public void note(int receiver, int tag, long bytes, int size) {
        long key = keyOf(receiver, tag, bytes);
        long known = own.get(JAVA_LONG, offsetOf(key));
        if (known != (key | size) && known != key) {
            own.set(JAVA_LONG, offsetOf(key), (known & ~SIZE_MASK) == key ? key : key | size);
        }
    }

    /** Gives the size of the elements of a message to this rank from a rank of the job. */
    public int of(int sender, int tag, long bytes) {
        long key = keyOf(window.rank(), tag, bytes);
        long known = window.fetchAndOpLong(sender, offsetOf(key), Op.NO_OP, 0);
        return (known & ~SIZE_MASK) == key ? (int) (known & SIZE_MASK) : UNKNOWN;
    }
}

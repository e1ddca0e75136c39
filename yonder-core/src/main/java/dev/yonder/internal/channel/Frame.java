package dev.yonder.internal.channel;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/**
 * A view of one arrived frame, valid during its handler's call only; and the format of all frames.
 *
 * <pre>
 *  bit 0        8         16        24      32                   64
 *      +--------+---------+---------+-------+--------------------+
 *      |  type  | traffic |  words  |repeats|   payload bytes    |   prefix
 *      +--------+---------+---------+-------+--------------------+
 *      |  header: so many 64-bit words                           |
 *      +---------------------------------------------------------+
 *      |  payload, with no padding                               |
 *      +---------------------------------------------------------+
 * </pre>
 *
 * <p>A tagged or active message's frame with repeats stands for so many more frames with the same header, whose payloads of one
 * size follow each other.
 */
public final class Frame {
    /** The version of this format and of every protocol's frames. */
    public static final int VERSION = 1;

    /** The most header words. With the prefix, they stay within the settings' allowance for a frame's overhead. */
    public static final int MOST_WORDS = 40;

    static final int PREFIX_BYTES = Long.BYTES;

    /** What a receiver's bookkeeping for a kept frame is taken to cost. */
    static final int BOOKKEEPING_BYTES = 96;

    static final int MOST_REPEATS = 0xFF;

    private static final int REPEATS_SHIFT = 24;

    private final Peer peer;
    private MemorySegment memory = MemorySegment.NULL;
    private long headerOffset;
    private long prefix;

    Frame(Peer peer) {
        this.peer = peer;
    }

    static long prefix(Traffic traffic, int type, int words, int payloadBytes) {
        return type | traffic.code << 8 | words << 16 | (long) payloadBytes << 32;
    }

    static int type(long prefix) {
        return (int) prefix & 0xFF;
    }

    static int traffic(long prefix) {
        return (int) prefix >>> 8 & 0xFF;
    }

    static int words(long prefix) {
        return (int) prefix >>> 16 & 0xFF;
    }

    static int repeats(long prefix) {
        return (int) prefix >>> REPEATS_SHIFT;
    }

    /** The prefix of the same frame with a longer payload. */
    static long lengthened(long prefix, int moreBytes) {
        return prefix + ((long) moreBytes << Integer.SIZE);
    }

    /** The prefix of the same frame with more payloads of this size. */
    static long repeated(long prefix, int more, int payloadBytes) {
        return lengthened(prefix, more * payloadBytes) + ((long) more << REPEATS_SHIFT);
    }

    static int payloadBytes(long prefix) {
        return (int) (prefix >>> 32);
    }

    /** The bytes before the payload. */
    static int headBytes(long prefix) {
        return PREFIX_BYTES + words(prefix) * Long.BYTES;
    }

    static int bytes(long prefix) {
        return headBytes(prefix) + payloadBytes(prefix);
    }

    static int cost(long prefix) {
        return bytes(prefix) + (1 + repeats(prefix)) * BOOKKEEPING_BYTES;
    }

    /** Packs two ints in a header word. */
    public static long pair(int high, int low) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }

    public static int high(long word) {
        return (int) (word >>> 32);
    }

    public static int low(long word) {
        return (int) word;
    }

    void wrap(MemorySegment bytes, long offset, long framePrefix) {
        memory = bytes;
        headerOffset = offset + PREFIX_BYTES;
        prefix = framePrefix;
    }

    /** The sender, on the lane that the frame came by. */
    public Peer peer() {
        return peer;
    }

    /** The sender's rank in the job. */
    public int source() {
        return peer.rank();
    }

    public int words() {
        return words(prefix);
    }

    public long word(int index) {
        if (index >= words(prefix)) {
            throw malformed("has no header word " + index);
        }
        return memory.get(JAVA_LONG_UNALIGNED, headerOffset + (long) index * Long.BYTES);
    }

    /** The native memory that holds the payload at {@link #payloadOffset}, at any alignment. */
    public MemorySegment memory() {
        return memory;
    }

    public long payloadOffset() {
        return headerOffset + (long) words(prefix) * Long.BYTES;
    }

    public int payloadBytes() {
        return payloadBytes(prefix);
    }

    public void copyPayload(MemorySegment destination, long offset) {
        Segments.copy(memory, payloadOffset(), destination, offset, payloadBytes());
    }

    /** A copy of the payload. */
    public byte[] payloadCopy() {
        return memory.asSlice(payloadOffset(), payloadBytes()).toArray(ValueLayout.JAVA_BYTE);
    }

    /** The payload as UTF-8. */
    public String text() {
        return new String(payloadCopy(), StandardCharsets.UTF_8);
    }

    /** What to {@link Peer#release} for a metered frame. */
    public int cost() {
        return cost(prefix);
    }

    /** The number of payloads in the frame. */
    public int payloads() {
        return 1 + repeats(prefix);
    }

    /** The size of each payload. */
    public int bytesOfEach() {
        int count = payloads();
        int bytes = count == 1 ? payloadBytes() : payloadBytes() / count;
        if (bytes * count != payloadBytes()) {
            throw malformed("does not divide into " + count + " messages");
        }
        return bytes;
    }

    /** The share of the {@link #cost} that each payload but the first has. */
    public static int costOfRepeat(int payloadBytes) {
        return payloadBytes + BOOKKEEPING_BYTES;
    }

    /** The exception for a frame that breaks its protocol. Thrown from a handler, it fails the job. */
    public MalformedFrameException malformed(String fault) {
        return new MalformedFrameException(peer.rank(), prefix, fault);
    }
}

package dev.yonder.internal.channel;

import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.RawMemory;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;

/**
 * A view of one arrived frame, valid during its handler's call only; and the format of all frames. A frame is one message
 * of a link.
 *
 * <pre>
 * The message's id:    bit 0      8         16      23
 *                          +------+---------+-------+
 *                          | type | traffic | words |
 *                          +------+---------+-------+
 * The message:             +------------------------------+--------------------------+
 *                          | header: so many 64-bit words | payload, with no padding |
 *                          +------------------------------+--------------------------+
 * </pre>
 */
public final class Frame {
    /** The version of this format and of every protocol's frames. */
    public static final int VERSION = 3;

    /** The most header words. They stay within the settings' allowance for a frame's overhead. */
    public static final int MOST_WORDS = 40;

    /** The bytes that flow control charges for the receiver's bookkeeping of each buffered frame. */
    private static final int BOOKKEEPING_BYTES = 104;

    private final Peer peer;
    private RawMemory memory = RawMemory.NONE;
    private long headerOffset;
    private int id;
    private int words;
    private int payloadBytes;

    /** Counts the frames from the peer, from 1. It is 0 between handlers. */
    long serial;

    Frame(Peer peer) {
        this.peer = peer;
    }

    static int id(Traffic traffic, int type, int words) {
        return type | traffic.code << 8 | words << 16;
    }

    static int type(int id) {
        return id & 0xFF;
    }

    static int traffic(int id) {
        return id >>> 8 & 0xFF;
    }

    static int headerBytes(int id) {
        return (id >>> 16) * Long.BYTES;
    }

    /** The credit that a metered frame of this size, header included, uses up. */
    static int cost(int bytes) {
        return bytes + BOOKKEEPING_BYTES;
    }

    /** Packs two ints in a header word. */
    public static long pair(int high, int low) {
        return ((long) high << 32) | (low & 0xFFFF_FFFFL);
    }

    public static int high(long word) {
        return (int) (word >>> 32);
    }

    public static int low(long word) {
        return (int) word;
    }

    @SuppressWarnings("ReferenceEquality") // The test spares the collector's write barrier.
    void wrap(int frameId, RawMemory bytes, long offset, int frameBytes) {
        if (memory != bytes) {
            memory = bytes;
        }
        id = frameId;
        words = frameId >>> 16;
        headerOffset = offset;
        payloadBytes = frameBytes - words * Long.BYTES;
    }

    public int type() {
        return type(id);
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
        return words;
    }

    /** The frame's serial number, which {@link Peer#isHandling} takes. */
    public long serial() {
        return serial;
    }

    public long word(int index) {
        if (index >= words) {
            throw malformed("has no header word " + index);
        }
        return memory.getLong(headerOffset + (long) index * Long.BYTES);
    }

    /** The word at an offset in the payload, which the caller has checked. */
    public long payloadWord(int offset) {
        return memory.getLong(payloadOffset() + offset);
    }

    /** The native memory that holds the payload at {@link #payloadOffset}, at any alignment. */
    public MemorySegment memory() {
        return memory.segment();
    }

    public long payloadOffset() {
        return headerOffset + (long) words * Long.BYTES;
    }

    public int payloadBytes() {
        return payloadBytes;
    }

    public void copyPayload(MemorySegment destination, long offset) {
        memory.copyTo(payloadOffset(), destination, offset, payloadBytes);
    }

    /** Copies the payload to the start of a {@linkplain dev.yonder.internal.memory.Spans span} that has room for it. */
    public void copyPayloadToSpan(Object base, long address) {
        memory.copyToSpan(payloadOffset(), base, address, payloadBytes);
    }

    /** Copies the payload to the start of a buffer from the pool, which the caller gives back. */
    public Buffer keepPayload(BufferPool pool) {
        Buffer buffer = pool.take(payloadBytes);
        buffer.memory().copyFrom(buffer.offset(), memory, payloadOffset(), payloadBytes);
        return buffer;
    }

    /** Copies the header and the payload to a buffer of {@link #bytes}, and gives a view that lasts as long as that does. */
    public Frame copyTo(Buffer buffer) {
        buffer.memory().copyFrom(buffer.offset(), memory, headerOffset, bytes());
        Frame copy = new Frame(peer);
        copy.wrap(id, buffer.memory(), buffer.offset(), bytes());
        return copy;
    }

    /** The size of the header and the payload. */
    public int bytes() {
        return words * Long.BYTES + payloadBytes;
    }

    /** A copy of the payload. */
    public byte[] payloadCopy() {
        byte[] copy = new byte[payloadBytes];
        copyPayload(MemorySegment.ofArray(copy), 0);
        return copy;
    }

    /** The payload as UTF-8. */
    public String text() {
        return new String(payloadCopy(), StandardCharsets.UTF_8);
    }

    /** The credit to {@link Peer#release} for a metered frame. */
    public int cost() {
        return peer.cost(id, bytes());
    }

    /** The exception for a frame that breaks its protocol. Thrown from a handler, it fails the job. */
    public MalformedFrameException malformed(String fault) {
        return new MalformedFrameException("a frame of type " + type(id), peer.rank(), fault);
    }
}

package dev.yonder.internal.transport.shm;

import static dev.yonder.internal.transport.shm.RingFormat.CONTROL_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.error.LimitExceededException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.Receiver;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The region into which a rank's peers write, as its owner or a peer sees it.
 *
 * <pre>
 *   0  magic      8  version      16  job id        24  rank
 *  32  senders   40  pool bytes   48  largest ring  56  1 once the owner has finished
 *  64  the host's own 64 bytes
 * 128  doorbell, alone on its pair of cache lines
 * 256  a word for each slot: 0, or 1 + the rank that claimed it
 *      a ring's control block for each slot, 256-byte aligned
 *      the pool of rings, from the next multiple of 4096
 * </pre>
 */
final class Inbox {
    static final long HOST_FIELDS = 64;

    private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final long MAGIC_NUMBER = 0x4d48_5352_444e_4f59L; // "YONDRSHM"
    private static final long FORMAT_VERSION = 3;
    private static final long MAGIC = 0;
    private static final long VERSION = 8;
    private static final long JOB = 16;
    private static final long RANK = 24;
    private static final long SENDERS = 32;
    private static final long POOL_BYTES = 40;
    private static final long LARGEST_RING = 48;
    private static final long FINISHED = 56;
    private static final long DOORBELL = 128;
    private static final long CLAIMS = 256;

    private final InboxMemory memory;
    private final MemorySegment header;
    private final RingPool pool;
    private final Doorbell doorbell;

    private Inbox(InboxMemory memory, RingPool pool) {
        this.memory = memory;
        this.pool = pool;
        header = memory.header();
        doorbell = new Doorbell(header.asSlice(DOORBELL, Doorbell.BYTES), memory);
    }

    static Inbox create(Host host, RingPool pool, long jobId, int rank) {
        InboxMemory memory = host.createInbox(headerBytes(pool), pool.poolBytes());
        MemorySegment header = memory.header();
        header.set(JAVA_LONG, VERSION, FORMAT_VERSION);
        header.set(JAVA_LONG, JOB, jobId);
        header.set(JAVA_LONG, RANK, rank);
        header.set(JAVA_LONG, SENDERS, pool.senders());
        header.set(JAVA_LONG, POOL_BYTES, pool.poolBytes());
        header.set(JAVA_LONG, LARGEST_RING, pool.largestRingBytes());
        WORD.setRelease(header, MAGIC, MAGIC_NUMBER);
        return new Inbox(memory, pool);
    }

    /** Takes a peer's inbox, and throws {@link YonderException} if the memory is anything else. */
    static Inbox verify(InboxMemory memory, long jobId, int rank) {
        MemorySegment header = memory.header();
        expect(header, MAGIC, MAGIC_NUMBER, "magic number");
        expect(header, VERSION, FORMAT_VERSION, "format version");
        expect(header, JOB, jobId, "job id");
        expect(header, RANK, rank, "rank");
        return new Inbox(
                memory,
                new RingPool(
                        header.get(JAVA_LONG, SENDERS),
                        header.get(JAVA_LONG, POOL_BYTES),
                        header.get(JAVA_LONG, LARGEST_RING)));
    }

    InboxMemory memory() {
        return memory;
    }

    Doorbell doorbell() {
        return doorbell;
    }

    /**
     * Takes the first free slot for the owner of another inbox. That is one atomic step, so a sender's death leaves no
     * gap. The sender then names its own inbox there, so that the receiver need not ask the launcher for it.
     */
    RingWriter claim(Inbox sender) {
        long rank = sender.header.get(JAVA_LONG, RANK);
        for (int slot = 0; slot < pool.slots(); slot++) {
            if (claimant(slot) < 0 && (boolean) WORD.compareAndSet(header, claimOffset(slot), 0L, rank + 1)) {
                MemorySegment control = control(slot);
                byte[] handle = sender.memory.handle().getBytes(StandardCharsets.US_ASCII);
                MemorySegment.copy(handle, 0, control, JAVA_BYTE, RingFormat.HANDLE, handle.length);
                WORD.setRelease(control, RingFormat.HANDLE_BYTES, (long) handle.length);
                return new RingWriter(RawMemory.of(records(slot)), RawMemory.of(control), doorbell, slot);
            }
        }
        throw new LimitExceededException("rank " + header.get(JAVA_LONG, RANK) + " has no ring left for rank " + rank
                + ": " + Setting.SHM_POOL_BYTES.key() + "=" + pool.poolBytes() + " serves " + pool.slots()
                + " senders");
    }

    /** The handle of the inbox of the rank that sends on a slot, or null if none has begun to. */
    @Nullable
    String handleOfSender(int slot) {
        long bytes = claimant(slot) < 0 ? 0 : (long) WORD.getAcquire(control(slot), RingFormat.HANDLE_BYTES);
        return bytes == 0
                ? null
                : new String(
                        control(slot).asSlice(RingFormat.HANDLE, bytes).toArray(JAVA_BYTE), StandardCharsets.US_ASCII);
    }

    /** The rank that has claimed a slot, or -1. The slot after the last may be asked for, and is never claimed. */
    int claimant(int slot) {
        return (int) (long) WORD.getAcquire(header, claimOffset(slot)) - 1;
    }

    RingReader reader(int slot, Receiver receiver, Fragments.Joiner fragments, @Nullable Doorbell writer) {
        return new RingReader(RawMemory.of(records(slot)), RawMemory.of(control(slot)), receiver, fragments, writer);
    }

    void markFinished() {
        WORD.setRelease(header, FINISHED, 1L);
    }

    boolean hasFinished() {
        return (long) WORD.getAcquire(header, FINISHED) != 0;
    }

    private MemorySegment records(int slot) {
        RingPool.Place place = pool.place(slot);
        return memory.ring(headerBytes(pool) + place.offset(), place.bytes());
    }

    private MemorySegment control(int slot) {
        return header.asSlice(controlOffset(pool, slot), CONTROL_BYTES);
    }

    private static long claimOffset(int slot) {
        return CLAIMS + (long) slot * Long.BYTES;
    }

    private static long controlOffset(RingPool pool, int slot) {
        return (Math.ceilDiv(claimOffset(pool.slots() + 1), CONTROL_BYTES) + slot) * CONTROL_BYTES;
    }

    private static long headerBytes(RingPool pool) {
        return Math.ceilDiv(controlOffset(pool, pool.slots()), Host.PAGE_BYTES) * Host.PAGE_BYTES;
    }

    private static void expect(MemorySegment header, long field, long expected, String name) {
        long found = (long) WORD.getAcquire(header, field);
        if (found != expected) {
            throw new YonderException("its inbox has " + name + " " + found + ", not " + expected);
        }
    }
}

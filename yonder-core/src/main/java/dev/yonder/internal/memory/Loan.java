package dev.yonder.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.MemorySegment.Scope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A caller's buffer while the library borrows it. Any thread that drives progress may use it until it is recalled.
 * Guarded by the engine lock.
 *
 * <p>A blocking call may be given memory of a confined arena, which other threads cannot touch. The owner is inside the
 * call and so cannot free it, which makes an unconfined view safe. Making such a view needs native access. Without
 * that, the loan is of a copy, called a stand-in.
 */
public final class Loan {
    /**
     * A thread that never starts, used to test for confinement. It inherits nothing, or it would pin its creator's
     * class loader.
     */
    private static final Thread OTHER_THREAD =
            Thread.ofVirtual().inheritInheritableThreadLocals(false).unstarted(() -> {});

    private static final long LARGEST_HEAP_COPY_BYTES = 1 << 20;

    private MemorySegment memory;

    /** Frees memory that the loan owns. */
    private @Nullable Runnable free;

    private @Nullable MemorySegment copyBackTo;
    private @Nullable Scope steadyScope;
    private @Nullable List<Runnable> beforeRecall;
    private @Nullable List<Runnable> afterPins;
    private int pins;
    private boolean ended;
    private boolean pinnable;

    private Loan(MemorySegment memory) {
        this.memory = memory;
    }

    /** Lends memory that every thread can access. */
    public static Loan of(MemorySegment memory) {
        return new Loan(memory);
    }

    /** Lends what a waiting call reads. The caller must {@link #recall} it before it returns. */
    public static Loan toRead(MemorySegment source) {
        checkReadable(source);
        return needsStandIn(source) ? copyOf(source) : viewOf(source);
    }

    /** Lends what a waiting call fills. The caller must {@link #recall} it, after {@link #settle} on success. */
    public static Loan toWrite(MemorySegment destination) {
        checkReadable(destination);
        if (!needsStandIn(destination)) {
            return viewOf(destination);
        }
        Loan loan = allocate(destination.byteSize());
        loan.copyBackTo = destination;
        return loan;
    }

    /** Lends a private copy, which {@link #recall} frees. */
    public static Loan copyOf(MemorySegment source) {
        checkReadable(source);
        Loan loan = allocate(source.byteSize());
        loan.memory.copyFrom(source);
        return loan;
    }

    /** Lends new native memory, aligned to 16 bytes, which {@link #recall} frees. */
    public static Loan allocateNative(long bytes) {
        FaultPoints.allocation();
        Arena arena = Arena.ofShared();
        Loan loan = of(arena.allocate(bytes, 2 * Long.BYTES)).freedBy(arena::close);
        loan.steadyScope = arena.scope();
        return loan;
    }

    /** Lends new memory, which {@link #recall} frees. */
    public static Loan allocate(long bytes) {
        return bytes <= LARGEST_HEAP_COPY_BYTES ? of(onHeap(bytes)) : allocateNative(bytes);
    }

    /** Heap memory that is aligned for every primitive type. */
    public static MemorySegment onHeap(long bytes) {
        FaultPoints.allocation();
        MemorySegment words = MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))]);
        return bytes % Long.BYTES == 0 ? words : words.asSlice(0, bytes);
    }

    public static boolean isConfined(MemorySegment memory) {
        return !memory.isAccessibleBy(OTHER_THREAD);
    }

    /**
     * Gives the segment that an async call is to read. That is the source itself, or a copy if the source is a
     * handler's payload, which ends with the handler. Every async call passes its source through here.
     */
    public static MemorySegment borrow(MemorySegment source) {
        if (Thread.currentThread() instanceof LentToThread thread && thread.endsWithCall(source)) {
            return onHeap(source.byteSize()).copyFrom(source);
        }
        checkBorrowable(source);
        return source;
    }

    /** Refuses memory that an async call cannot borrow: a confined arena's, or a handler's payload. */
    public static void checkBorrowable(MemorySegment memory) {
        if (Thread.currentThread() instanceof LentToThread thread && thread.endsWithCall(memory)) {
            throw new IllegalArgumentException(
                    "this call keeps the buffer, but a message's memory ends with its handler");
        }
        if (isConfined(memory)) {
            throw new IllegalArgumentException("this call borrows the buffer, so other threads must be able to use it:"
                    + " pass a heap segment, or memory of a shared or automatic arena, not of a confined one");
        }
    }

    /** Throws what a read of the memory would throw, before anything is sent. */
    public static void checkReadable(MemorySegment memory) {
        if (!memory.isAccessibleBy(Thread.currentThread())) {
            throw new WrongThreadException("the buffer belongs to another thread's confined arena");
        }
        if (!memory.scope().isAlive()) {
            throw new IllegalStateException("the buffer's arena is closed");
        }
    }

    /** Throws what a write to the memory would throw, before anything is sent. */
    public static void checkWritable(MemorySegment memory) {
        if (memory.isReadOnly()) {
            throw new IllegalArgumentException("the destination is read-only");
        }
        checkReadable(memory);
    }

    /** Whether only a copy of the memory can be lent. */
    public static boolean needsStandIn(MemorySegment memory) {
        return isConfined(memory) && !Loan.class.getModule().isNativeAccessEnabled();
    }

    /** Lends memory that needs no stand-in. If it is confined, its owner must wait in a call until the recall. */
    public static Loan viewOf(MemorySegment memory) {
        if (!isConfined(memory)) {
            return of(memory);
        }
        Loan view = of(Segments.viewForAnyThread(memory));
        view.steadyScope = memory.scope();
        return view;
    }

    /** Lends a part of the memory on the same terms. The caller has it recalled no later than this loan. */
    public Loan slice(long offset, long bytes) {
        Loan part = of(memory.asSlice(offset, bytes));
        part.steadyScope = steadyScope;
        return part;
    }

    /** Has the recall run an action, as soon as no device works on the memory. */
    Loan freedBy(Runnable action) {
        free = action;
        return this;
    }

    /** The lent memory. Use it only while the loan {@link #holds}, and expect its arena to close at any time. */
    public MemorySegment memory() {
        return memory;
    }

    public long bytes() {
        return memory.byteSize();
    }

    /** Whether the memory is of a mapped file. */
    public boolean isMapped() {
        return Segments.isOfFile(memory);
    }

    /** Whether the loan has not been recalled and its arena is open. Once false, it stays false. */
    public boolean holds() {
        return !ended && memory.scope().isAlive();
    }

    /** The address at which another process could read the memory, or 0 if it is on the heap. */
    public long address() {
        return memory.isNative() ? memory.address() : 0;
    }

    /** Copies into the lent memory, or drops the bytes if the loan no longer holds. */
    public void write(long offset, RawMemory source, long sourceOffset, long bytes) {
        if (ended) {
            return;
        }
        try {
            source.copyTo(sourceOffset, memory, offset, bytes);
        } catch (IllegalStateException closed) {
            if (memory.scope().isAlive()) {
                throw closed;
            }
        }
    }

    /** Copies the first bytes of a stand-in to the real destination. Called by the lender, with no lock. */
    public void settle(long bytes) {
        if (copyBackTo != null) {
            MemorySegment.copy(memory, 0, copyBackTo, 0, bytes);
        }
    }

    /** Whether the memory is native and stays allocated for as long as it is referred to, also after a recall. */
    public boolean isLasting() {
        Class<?> kind = memory.scope().getClass();
        return memory.isNative() && steadyScope == null && (kind == Kinds.AUTOMATIC || kind == Kinds.GLOBAL);
    }

    /**
     * Lets a link or a device use the memory in place. The lender promises to leave it unchanged until they have let
     * go.
     */
    public Loan allowPinning() {
        pinnable = true;
        return this;
    }

    /** Forbids any further {@link #pin}. */
    public void forbidPinning() {
        pinnable = false;
    }

    /** Whether {@link #allowPinning} was called, and the memory {@link #isLasting}. */
    public boolean isPinnable() {
        return pinnable && isLasting();
    }

    /** The scope of the memory's own arena, if a device may {@link #pin} it now. */
    public @Nullable Scope pinnableScope() {
        return pinnable && holds() ? steadyScope() : null;
    }

    /** Notes that a device works on the memory until {@link #unpin}, which not even a recall can stop. */
    public void pin() {
        pins++;
    }

    public void unpin() {
        pins--;
        while (pins == 0 && afterPins != null && !afterPins.isEmpty()) {
            afterPins.removeFirst().run();
        }
    }

    public boolean isPinned() {
        return pins > 0;
    }

    /** Runs an action as soon as no device works on the memory, which may be now. */
    public void whenUnpinned(Runnable action) {
        if (pins == 0) {
            action.run();
        } else {
            afterPins = afterPins != null ? afterPins : new ArrayList<>();
            afterPins.add(action);
        }
    }

    /**
     * Copies the contents to another loan's memory, and continues in that. The old memory is free afterwards. It must
     * not be pinned, nor have been allocated by this loan.
     */
    public void moveTo(Loan room) {
        assert free == null && pins == 0;
        MemorySegment.copy(memory, 0, room.memory, 0, room.bytes());
        memory = room.memory;
        free = room.free;
        steadyScope = room.steadyScope;
        pinnable = false;
    }

    /** The scope of the memory's own arena, if it is native and nobody can free it before the recall. */
    private @Nullable Scope steadyScope() {
        return isLasting() ? memory.scope() : steadyScope;
    }

    /** Declares that the shared arena belongs to the library and stays open until the recall. */
    public void vouchForArena() {
        if (steadyScope() == null) {
            steadyScope = memory.scope();
        }
    }

    /** Adds an action that a recall runs first. A link that keeps the memory between calls lets go of it there. */
    public void beforeRecall(Runnable letGo) {
        if (beforeRecall == null) {
            beforeRecall = new ArrayList<>();
        }
        beforeRecall.add(letGo);
    }

    /** Undoes {@link #beforeRecall}. */
    public void forget(Runnable letGo) {
        if (beforeRecall != null) {
            beforeRecall.remove(letGo);
        }
    }

    /** Whether its owner could free the memory while it is lent. */
    public boolean mayBeFreed() {
        return memory.isNative() && steadyScope() == null;
    }

    /** Ends the loan, even if this throws: only a device that has it pinned touches the memory afterwards. Can be repeated. */
    public void recall() {
        try {
            while (beforeRecall != null && !beforeRecall.isEmpty()) {
                beforeRecall.removeLast().run();
            }
        } finally {
            if (!ended && free != null) {
                whenUnpinned(free);
            }
            ended = true;
        }
    }

    /** The JDK tells the kinds of arena apart only by the classes of their scopes. */
    private static final class Kinds {
        static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();
        static final Class<?> GLOBAL = Arena.global().scope().getClass();
    }
}

package dev.yonder.internal.protocol.rendezvous;

import dev.yonder.data.TransferPath;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.observe.meter.Meter;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The sender's side of a rendezvous: a payload that waits to be pulled. When it ends, its loan has been recalled. */
public final class Offer extends Completion.Plain {
    /** The header words that {@link #describeIn} writes. */
    public static final int WORDS = 3;

    final long id;
    final int rank;
    final long address;

    /** Whether the receiver's program has yet to post a receive for it, which a rank that has left never does. */
    boolean needsCall;

    Loan source;
    boolean moved;

    /** How much of the payload went with the announcement. See {@link EarlyData}. */
    long earlyBytes;

    /**
     * The path that was tried last. It starts as a direct copy by the receiver, and changes if the receiver asks for
     * the data.
     */
    TransferPath path;

    /** Whether it is a piece of another offer, which is counted as a whole. */
    boolean isPiece;

    private int teamContext = NO_TEAM;
    private final Engine engine;

    private final Supplier<String> what;

    Offer(Engine engine, long id, int rank, Loan source, long address, boolean needsCall, Supplier<String> what) {
        this.engine = engine;
        this.id = id;
        this.rank = rank;
        this.source = source;
        this.address = address;
        this.needsCall = needsCall;
        this.what = what;
        this.path = BufferKind.at(address) == BufferKind.MAPPED || rank == engine.rank()
                ? TransferPath.MAPPED
                : TransferPath.CROSS_MEMORY;
    }

    /** Counts a payload that has gone. Under the engine lock. */
    void count(Peer peer) {
        Meter meter = engine.meter();
        if (meter.watchesTransfers() && !isPiece) {
            meter.sentUnderLock(rank, path, source.bytes());
            if (path == TransferPath.STREAMED && PathSelector.cannotReadInPlace(peer, address, source.bytes())) {
                meter.unreadable(rank, source.bytes());
            }
        }
    }

    /**
     * Writes the offer's {@link Descriptor} into a frame's header. {@link Rendezvous#announce} does this and may add
     * early data. Call this directly only for a frame that must go without early data, or be batched.
     */
    public FrameWriter describeIn(FrameWriter frame) {
        return frame.word(id).word(address).word(source.bytes());
    }

    /**
     * Waits until the payload has been taken; with no lock. The caller's memory is free however this ends. After an
     * interrupt the message still goes, from a copy.
     */
    public void await() {
        try {
            engine.waiting().result(this);
        } catch (RuntimeException | Error e) {
            leave(e instanceof WaitInterruptedException);
            if (e instanceof WaitInterruptedException || !isOver() || failure() != null) {
                throw e;
            }
        }
    }

    /**
     * Frees the caller's memory, for a call that ends early. With no lock.
     *
     * @param goesOn whether the message goes on from a copy; if not, or if there is no room for one, its receive fails
     */
    public void leave(boolean goesOn) {
        Loan copy = null;
        try {
            copy = goesOn && !isOver() && source.holds() ? Loan.copyOf(source.memory()) : null;
        } catch (IllegalStateException freedMeanwhile) {
            // The transfer has ended and freed a source of the library's own, or the caller has closed the arena.
        } finally {
            engine.lock();
            try {
                replaceSource(copy);
            } finally {
                engine.unlock();
            }
        }
    }

    private void replaceSource(@Nullable Loan copy) {
        Loan lent = source;
        if (copy != null && lent.holds()) {
            source = copy;
            moved = true;
        } else if (copy != null) {
            copy.recall();
        }
        lent.recall();
    }

    /** Gives the caller's memory back at once, which fails the transfer unless it has ended. Under the engine lock. */
    public void recall() {

        source.recall();
    }

    @Override
    public String describe() {
        return "rank " + rank + " to take " + what.get() + " (" + source.bytes() + " bytes)";
    }

    @Override
    public Need need() {
        return needsCall ? Need.CALL_OF_RANK : Need.HANDLER;
    }

    @Override
    public int teamContext() {
        return needsCall ? teamContext : NO_TEAM;
    }

    /** Records the team in which the receiver must post its receive, for deadlock detection. */
    public void awaitReceiveIn(int context) {
        teamContext = context;
    }

    @Override
    public int awaitedRank() {
        return rank;
    }

    /** An offer as its receiver knows it. Only {@link PathSelector} makes sense of the address. */
    public record Descriptor(int rank, long id, long address, long bytes, long frameSerial) {
        /** Reads what {@link #describeIn} wrote, from a header word on. */
        public static Descriptor read(Frame frame, int firstWord) {
            long bytes = frame.word(firstWord + 2);
            if (bytes < 0) {
                throw frame.malformed("offers " + bytes + " bytes");
            }
            return new Descriptor(
                    frame.source(), frame.word(firstWord), frame.word(firstWord + 1), bytes, frame.serial());
        }
    }
}

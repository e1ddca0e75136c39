package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.BulkSend;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.window.part.Buffer;
import dev.yonder.internal.protocol.window.part.Transfer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A transfer in flight. A put or an accumulate completes here once its source may be reused. */
abstract class RemoteTransfer extends RemoteOperation<@Nullable Void> {
    final Transfer transfer;

    @Nullable
    BorrowedBuffer source;

    final @Nullable BorrowedBuffer result;

    /** Called by the owner of the buffers, with no lock. */
    RemoteTransfer(Route route, Transfer transfer) {
        super(route);
        this.transfer = transfer;
        Buffer into = transfer.result();
        this.result = into == null ? null : BorrowedBuffer.toWrite(into);
    }

    /**
     * Chooses RDMA if it is available, bulk frames for a large contiguous put or get, and fragments for everything
     * else.
     */
    static RemoteTransfer of(Route route, Transfer transfer) {
        DevicePath devices = route.devices();
        RemoteTransfer direct = devices == null ? null : devices.remoteTransfer(transfer);
        if (direct != null) {
            return direct;
        }
        boolean plain = transfer.isPlain();
        // A put of two pieces still shares a packet with its flush, which saves more than the copy costs.
        if (plain && transfer.result() == null && transfer.bytes() > 2L * route.pieceBytes()) {
            return new BulkPut(route, transfer);
        }
        boolean bulkGet = plain && transfer.result() != null && transfer.bytes() > route.pieceBytes();
        return bulkGet ? new BulkGet(route, transfer) : new FragmentedTransfer(route, transfer);
    }

    /** Whether what it writes goes in frames, which a FLUSH frame must then confirm. */
    boolean needsFrameFlush() {
        return true;
    }

    /** Returns the memory that a NIC is still using, or null. Under the engine lock. */
    @Nullable
    Loan pinned() {
        return null;
    }

    /** Whether the RDMA key that it was created with has been revoked since. Under the engine lock. */
    boolean isStale() {
        return false;
    }

    /** Gets ready to write, just before the transfer starts. Under the engine lock. */
    void prepare(boolean async) {}

    /** Makes the source usable by other threads. Called by its owner. */
    final void lendSource() {
        Buffer from = transfer.source();
        if (source == null && from != null) {
            source = BorrowedBuffer.toRead(from);
        }
    }

    /** Finishes the result of a transfer that has succeeded. Called by its owner, with no lock. */
    final void settle() {
        if (result != null) {
            result.settle();
        }
    }

    @Override
    final void recall() {
        if (source != null) {

            source.loan.recall();
        }
        if (result != null) {
            result.loan.recall();
        }
    }

    @Override
    public final @Nullable Void result() {
        return null;
    }

    @Override
    final String call() {
        return transfer.describe();
    }

    private static final class BulkPut extends RemoteTransfer {
        private final Loan loan;
        private final BulkSend send;
        private boolean stoppedShort;

        BulkPut(Route route, Transfer transfer) {
            super(route, transfer);
            lendSource();
            loan = Objects.requireNonNull(source).loan;
            long offset = transfer.place().offset();
            long bytes = transfer.bytes();
            send = new BulkSend(Traffic.ONE_SIDED, Wire.PUT_BULK, loan, 0, bytes, 0, route.key(), offset, bytes) {};
        }

        /**
         * Only an async call lets the link read the source in place, because a blocking call must be able to return on
         * an interrupt even if the peer stalls.
         */
        @Override
        void prepare(boolean async) {
            if (async) {
                loan.allowPinning();
            }
        }

        /** The request stays open, and so the source borrowed, until the piece that the link is reading has left. */
        @Override
        void cut(RuntimeException cause) {
            if (route.peer().isDead() || !send.isReadInPlace(route.peer())) {
                super.cut(cause);
            } else {
                recordFailure(cause);
                send.stopShort();
                stoppedShort = true;
            }
        }

        /** A closed window is not told of deaths, so the stopped put must complete when the link drops it. */
        @Override
        public void dropped(Peer peer) {
            if (stoppedShort) {
                written();
            }
        }

        @Override
        boolean write() {
            boolean last = send.writeTo(route.peer());
            if (last && !loan.holds()) {
                throw new IllegalStateException("the source's arena was closed in mid-put");
            }
            return last;
        }
    }

    private static final class BulkGet extends RemoteTransfer {
        BulkGet(Route route, Transfer transfer) {
            super(route, transfer);
        }

        @Override
        boolean write() {
            FrameWriter frame = ask(Wire.GET_BULK, Wire.GET_BULK_WORDS + Wire.words(transfer.signal()), 0);
            if (frame == null) {
                return false;
            }
            Wire.append(frame.word(transfer.place().offset()).word(transfer.bytes()), transfer.signal())
                    .end();
            asked(0);
            return true;
        }

        @Override
        Loan destination() {
            return Objects.requireNonNull(result).loan;
        }

        @Override
        void take(Frame answer) {
            if (!destination().holds()) {
                throw new IllegalStateException("the destination's arena was closed in mid-get");
            }
        }
    }
}

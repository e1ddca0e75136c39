package dev.yonder.internal.protocol.window.remote;

import dev.yonder.data.DataType;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.reduce.Scalars;
import dev.yonder.internal.protocol.window.part.Transfer;
import dev.yonder.internal.transport.RemoteMemory;
import dev.yonder.internal.transport.RemoteMemory.Outcome;
import dev.yonder.internal.transport.RemoteMemory.Region;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A route's puts and gets by the network devices, which pass its frames by. The key is asked for on first use, and frames
 * serve until it has come, or for good if the target has none. Guarded by the engine lock.
 */
final class DevicePath {
    private final Route route;
    private final RemoteMemory devices;
    private final MemorySegment number = Loan.onHeap(Long.BYTES);
    private volatile @Nullable Region region;
    private long writes;
    private long confirmed;
    private int openTransfers;
    private boolean closed;

    DevicePath(Route route, RemoteMemory devices) {
        this.route = route;
        this.devices = devices;
    }

    void askForKey() {
        route.force(Wire.ASK_KEY, 1, 0).end();
    }

    void takeKey(Frame frame) {
        if (!closed) {
            region = devices.attach(frame.source(), frame.payloadCopy());
        }
    }

    /** Needs no lock. */
    boolean isReady() {
        return region != null;
    }

    /** Gives a shipment if the devices are the way for this transfer. Called by the buffers' owner, with no lock. */
    @Nullable
    Shipment shipment(Transfer transfer) {
        // A signal shares a packet with a small put, and only the target knows when a get has read.
        boolean framed =
                transfer.signal() != null && (transfer.result() != null || transfer.bytes() <= 2L * route.pieceBytes());
        boolean streamed = devices.isEmulated() && transfer.bytes() > RemoteMemory.MOST_EMULATED_BYTES;
        return isReady() && transfer.isPlain() && !framed && !streamed ? new DeviceShipment(route, transfer) : null;
    }

    /** Puts a few bytes if that can be done at once, and tells whether it was. */
    boolean tryPut(long offset, MemorySegment source, long sourceOffset, long bytes) {
        Region known = region;
        if (known == null || !known.tryWrite(offset, source, sourceOffset, bytes)) {
            return false;
        }
        noteWrite();
        return true;
    }

    boolean tryStore(long offset, DataType type, long bits) {
        Scalars.set(number, 0, type, bits);
        return tryPut(offset, number, 0, type.bytes());
    }

    private void noteWrite() {
        writes++;
        route.noteBusy();
    }

    boolean isConfirmed() {
        return confirmed == writes;
    }

    /** Starts a flush if there are puts to confirm, and adds it to what the caller must wait for. */
    void flush(List<Errand<?>> into) {
        if (!isConfirmed() && isReady()) {
            Flush flush = new DeviceFlush();
            route.start(flush, false);
            into.add(flush);
        }
    }

    /** Gives the key up, and reports when nothing is on its way to the target's memory any more. */
    void close(Runnable whenIdle) {
        Region known = region;
        region = null;
        closed = true;
        if (known == null || (isConfirmed() && openTransfers == 0)) {
            whenIdle.run();
        } else {
            known.flush(_ -> whenIdle.run());
        }
        if (known != null) {
            known.close();
        }
    }

    private Outcome awaitedBy(Errand<?> errand) {
        openTransfers++;
        errand.askedDevice();
        return reached -> {
            openTransfers--;
            errand.deviceAnswered(reached);
        };
    }

    private final class DeviceShipment extends Shipment {
        private final Loan loan;

        DeviceShipment(Route route, Transfer transfer) {
            super(route, transfer);
            lendSource();
            loan = Objects.requireNonNull(result != null ? result : source).loan.markPatient();
        }

        /** The request stays open, and so the buffer borrowed, until the device has let go of it. */
        @Override
        void cut(RuntimeException cause) {
            abandon();
            loan.whenUnpinned(() -> super.cut(cause));
        }

        @Override
        @Nullable
        Loan pinned() {
            return loan.isPinned() ? loan : null;
        }

        @Override
        boolean needsFrameFlush() {
            return false;
        }

        @Override
        boolean write() {
            Region known = Objects.requireNonNull(region);
            Outcome outcome = awaitedBy(this);
            Outcome checked = reached -> {
                if (!loan.holds()) {
                    spoil(new IllegalStateException("the buffer's arena was closed during " + call()));
                }
                outcome.ended(reached);
            };
            if (result == null) {
                noteWrite();
                known.write(transfer.place().offset(), loan, 0, transfer.bytes(), checked);
            } else {
                known.read(transfer.place().offset(), loan, 0, transfer.bytes(), checked);
            }
            return true;
        }
    }

    private final class DeviceFlush extends Flush {
        private final long covered = writes;

        DeviceFlush() {
            super(DevicePath.this.route, 0);
        }

        @Override
        boolean write() {
            Objects.requireNonNull(region).flush(awaitedBy(this));
            return true;
        }

        @Override
        void ending(@Nullable RuntimeException failure) {
            confirmed = Math.max(confirmed, covered);
            super.ending(failure);
            // The target's processor has seen nothing of the puts, and a thread there may sleep until a word changes.
            route.force(Wire.WRITTEN, 1, 0).end();
        }
    }
}

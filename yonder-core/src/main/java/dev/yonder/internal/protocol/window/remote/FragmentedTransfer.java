package dev.yonder.internal.protocol.window.remote;

import dev.yonder.data.Layout;
import dev.yonder.data.Signal;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.protocol.window.part.Buffer;
import dev.yonder.internal.protocol.window.part.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * A transfer that is split into PIECE frames at element boundaries. Each frame names the whole range, so the target
 * accepts either all fragments or none.
 */
final class FragmentedTransfer extends RemoteTransfer {
    /** At most this many fragments are packed in one hold of the engine lock. */
    static final int PIECES_PER_LOCK_HOLD = 32;

    private LayoutSlots.@Nullable Slot slot;
    private long position;

    FragmentedTransfer(Route route, Transfer transfer) {
        super(route, transfer);
        if (transfer.bytes() > (long) PIECES_PER_LOCK_HOLD * route.pieceBytes()) {
            lendSource();
        }
    }

    @Override
    void prepare(boolean async) {
        Layout layout = transfer.place().layout();
        if (layout != null) {
            slot = route.layouts().pin(layout);
        }
    }

    @Override
    boolean hasBegun() {
        return position > 0;
    }

    @Override
    boolean write() {
        for (int i = 0; i < PIECES_PER_LOCK_HOLD && position < transfer.bytes(); i++) {
            if (!writePiece((int) Math.min(route.pieceBytes(), transfer.bytes() - position))) {
                return false;
            }
        }
        return position == transfer.bytes();
    }

    private boolean writePiece(int bytes) {
        Buffer from = source != null ? source.view : transfer.source();
        int payloadBytes = from == null ? 0 : bytes;
        Signal signal = position + bytes == transfer.bytes() ? transfer.signal() : null;
        int words = Wire.PIECE_WORDS + Wire.words(signal);
        FrameWriter frame =
                result != null ? ask(Wire.PIECE, words, payloadBytes) : route.begin(Wire.PIECE, words, payloadBytes);
        if (frame == null) {
            return false;
        }
        (result != null ? frame : frame.word(Wire.NO_ANSWER))
                .word(transfer.place().offset())
                .word(Wire.code(transfer.op(), transfer.type()))
                .word(slot == null ? Wire.NO_SLOT : slot.number)
                .word(transfer.bytes())
                .word(position)
                .word(bytes);
        Wire.append(frame, signal);
        if (from != null) {
            from.pack(position, frame.memory(), frame.skip(bytes), bytes);
        }
        frame.end();
        position += bytes;
        if (result != null) {
            asked(bytes);
        }
        return true;
    }

    @Override
    void take(Frame answer) {
        if (result != null) {
            result.view.unpack(answer.word(2), answer.memory(), answer.payloadOffset(), answer.payloadBytes());
        }
    }

    @Override
    void ending(@Nullable RuntimeException failure) {
        if (slot != null) {
            slot.pins--;
        }
    }
}

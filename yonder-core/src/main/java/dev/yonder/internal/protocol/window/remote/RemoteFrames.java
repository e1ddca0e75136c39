package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.MalformedFrameException;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.atomic.StripeBusyException;
import dev.yonder.internal.protocol.window.part.Fault;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Routes a rank's one-sided frames to their windows. Frames for a window that every member has closed are dropped. */
public final class RemoteFrames {
    private final FrameTable table;
    private final Deferrals deferrals;
    private final LongMap<? extends Receivers> windows;

    /** The components of a window that receive one-sided frames. */
    public interface Receivers {
        Origin origin();

        TargetService service();

        Exposures exposures();
    }

    private RemoteFrames(FrameTable table, Deferrals deferrals, LongMap<? extends Receivers> windows) {
        this.table = table;
        this.deferrals = deferrals;
        this.windows = windows;
    }

    public static void register(FrameTable table, Deferrals deferrals, LongMap<? extends Receivers> windows) {
        RemoteFrames frames = new RemoteFrames(table, deferrals, windows);
        frames.serve(Wire.PUT, false, TargetService::put);
        frames.serve(Wire.PUT_FLUSH, false, TargetService::putAndFlush);
        frames.serve(Wire.STORE, false, TargetService::store);
        frames.serve(Wire.SIGNAL, false, TargetService::signal);
        frames.serve(Wire.DESCRIBE, false, TargetService::describe);
        frames.serve(Wire.FETCH, true, TargetService::fetch);
        frames.serve(Wire.COMPARE, true, TargetService::compareAndExchange);
        frames.serve(Wire.PIECE, true, TargetService::piece);
        frames.serve(Wire.GET_BULK, true, TargetService::getBulk);
        frames.serve(Wire.FLUSH, true, TargetService::flush);
        frames.tell(Wire.ASK_KEY, (window, frame) -> window.exposures().answer(frame));
        frames.tell(Wire.KEY, (window, frame) -> window.origin().devices(frame).takeKey(frame));
        frames.tell(
                Wire.REVOKE_KEY,
                (window, frame) -> window.origin().devices(frame).returnKey(frame));
        frames.tell(Wire.KEY_RETURNED, (window, frame) -> window.exposures().returned(frame));
        // This needs no handler: any arriving frame makes the engine check the words that threads wait for.
        frames.tell(Wire.WRITTEN, (_, _) -> {});
        frames.hear(Wire.ANSWER, RemoteOperation::answered);
        frames.hear(Wire.REFUSAL, (operation, frame) -> operation.refused(new Fault(frame.word(2), frame.text())));
        table.registerBulk(Wire.PUT_BULK, frames.new BulkPuts());
        table.registerBulk(Wire.DATA_BULK, piece -> {
            RemoteOperation<?> operation = frames.operation(piece, 1);
            return operation == null ? null : operation.destination();
        });
    }

    private void tell(int type, BiConsumer<Receivers, Frame> handler) {
        table.register(type, frame -> {
            Receivers window = windows.get(frame.word(0));
            if (window != null) {
                handler.accept(window, frame);
            }
        });
    }

    private void serve(int type, boolean hasId, BiConsumer<TargetService, Frame> handler) {
        table.register(type, new Deferrals.InOrder(deferrals) {
            @Override
            protected void apply(Frame frame) {
                Receivers window = windows.get(frame.word(0));
                if (window == null) {
                    return;
                }
                try {
                    handler.accept(window.service(), frame);
                } catch (RuntimeException e) {
                    refuse(window.service(), frame, hasId ? frame.word(1) : Wire.NO_ANSWER, e);
                }
            }
        });
    }

    private static void refuse(TargetService service, Frame frame, long id, RuntimeException cause) {
        if (cause instanceof MalformedFrameException || cause instanceof StripeBusyException) {
            throw cause;
        } else if (id == Wire.NO_ANSWER) {
            service.refuseWrite(frame.peer(), cause);
        } else {
            service.refuse(frame.peer(), id, cause);
        }
    }

    private void hear(int type, BiConsumer<RemoteOperation<?>, Frame> handler) {
        table.register(type, frame -> {
            RemoteOperation<?> operation = operation(frame, 0);
            if (operation != null) {
                handler.accept(operation, frame);
            }
        });
    }

    private @Nullable RemoteOperation<?> operation(Frame frame, int keyWord) {
        Receivers window = windows.get(frame.word(keyWord));
        return window == null ? null : window.origin().answered(frame, frame.word(keyWord + 1));
    }

    private final class BulkPuts implements FrameTable.BulkHandler {
        @Override
        public @Nullable Loan place(Frame piece) {
            Receivers window = windows.get(piece.word(1));
            if (window == null) {
                return null;
            }
            try {
                return window.service().place(piece);
            } catch (RuntimeException e) {
                refuse(window.service(), piece, Wire.NO_ANSWER, e);
                return null;
            }
        }

        @Override
        public long offset(Frame piece, Loan place) {
            Receivers window = windows.get(piece.word(1));
            return window != null && window.service().isLent(piece) ? piece.word(0) : 0;
        }

        @Override
        public void landed(Frame piece, @Nullable Loan place) {
            Receivers window = windows.get(piece.word(1));
            if (window != null && place != null) {
                window.service().landed(piece, place);
            }
        }
    }
}

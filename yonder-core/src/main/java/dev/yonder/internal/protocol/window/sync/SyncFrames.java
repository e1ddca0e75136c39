package dev.yonder.internal.protocol.window.sync;

import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.protocol.window.remote.Deferrals;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The frames of locks and of post and start, routed to their windows.
 *
 * <pre>
 * type       traffic    header words              meaning
 * LOCK       control    key, id, exclusive        joins the owner's queue
 * WITHDRAW   control    key, id, 0                leaves it, unless the lock has been granted
 * VERDICT    control    key, id, outcome          granted, withdrawn, or the job rank of a lost holder; with a text
 * UNLOCK     one-sided  key, exclusive            behind the epoch's writes
 * RELEASED   control    key, 0, 0                 a local rank has unlocked in place, and seen a queue
 * ABANDON    control    key, leaving, 0           the sender will never unlock
 * POST       control    key, 0, 0
 * COMPLETE   one-sided  key, 0                    behind the epoch's writes; control between ranks on one host
 * WATCH      control    key                       asks for a CLOSED
 * CLOSED     control    key                       the sender has closed the window
 * </pre>
 */
public final class SyncFrames {
    static final int LOCK = FrameTable.WINDOW + 24;
    static final int WITHDRAW = LOCK + 1;
    static final int VERDICT = LOCK + 2;
    static final int UNLOCK = LOCK + 3;
    static final int RELEASED = LOCK + 4;
    static final int ABANDON = LOCK + 5;
    static final int POST = LOCK + 6;
    static final int COMPLETE = LOCK + 7;
    static final int WATCH = LOCK + 8;
    static final int CLOSED = LOCK + 9;

    static final long GRANTED = -1;
    static final long WITHDRAWN = -2;

    private SyncFrames() {}

    /** The components of a window that receive synchronisation frames. */
    public interface Receivers {
        Locks locks();

        ActiveTargetSync activeTarget();

        DepartedMembers departed();
    }

    private static void closed(Receivers window, Frame frame) {
        window.departed().closed.add(frame.source());
        window.activeTarget().review();
    }

    public static void register(FrameTable table, Deferrals deferrals, LongMap<? extends Receivers> windows) {
        Map<Integer, BiConsumer<Receivers, Frame>> handlers = Map.of(
                LOCK, (window, frame) -> window.locks().queue().join(frame),
                WITHDRAW, (window, frame) -> window.locks().queue().withdraw(frame),
                VERDICT, (window, frame) -> window.locks().onVerdict(frame),
                UNLOCK, (window, frame) -> window.locks().queue().unlock(frame),
                RELEASED, (window, _) -> window.locks().queue().grant(),
                ABANDON, (window, frame) -> window.locks().queue().abandon(frame),
                POST, (window, frame) -> window.activeTarget().posted(frame),
                COMPLETE, (window, frame) -> window.activeTarget().completed(frame),
                WATCH, (window, frame) -> window.departed().closed.watchedBy(frame.source()),
                CLOSED, SyncFrames::closed);
        handlers.forEach((type, handler) -> {
            FrameTable.Handler routed = frame -> {
                Receivers window = windows.get(frame.word(0));
                if (window != null) {
                    handler.accept(window, frame);
                }
            };
            table.register(type, type == UNLOCK || type == COMPLETE ? behindWrites(deferrals, routed) : routed);
        });
    }

    private static FrameTable.Handler behindWrites(Deferrals deferrals, FrameTable.Handler handler) {
        return new Deferrals.InOrder(deferrals) {
            @Override
            protected void apply(Frame frame) {
                handler.handle(frame);
            }
        };
    }
}

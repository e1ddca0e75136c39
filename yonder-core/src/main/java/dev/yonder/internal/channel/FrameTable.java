package dev.yonder.internal.channel;

import dev.yonder.internal.memory.Loan;
import org.jspecify.annotations.Nullable;

/**
 * The built-in handlers, by frame type. They run under the engine lock, on whichever thread drives progress, so they
 * never wait and never run a user's code. Each protocol numbers its frames from its base.
 */
public final class FrameTable {
    public static final int CHANNEL = 0;
    public static final int MESSAGE = 16;
    public static final int TAGGED = 40;
    public static final int COLLECTIVE = 48;
    public static final int WINDOW = 80;
    public static final int ZERO_COPY = 144;
    public static final int RUNTIME = 176;

    private static final int TYPES = 256;

    private final @Nullable Handler[] handlers = new Handler[TYPES];
    private final @Nullable BulkHandler[] bulkHandlers = new BulkHandler[TYPES];
    private final boolean[] messages = new boolean[TYPES];

    public void register(int type, Handler handler) {
        checkFree(type);
        handlers[type] = handler;
    }

    /** Registers a frame type that carries a whole user message, so that the sender's counters count it. */
    public void registerMessage(int type, Handler handler) {
        register(type, handler);
        messages[type] = true;
    }

    boolean isMessage(int type) {
        return messages[type];
    }

    public void registerBulk(int type, BulkHandler handler) {
        checkFree(type);
        bulkHandlers[type] = handler;
    }

    private void checkFree(int type) {
        if (handlers[type] != null || bulkHandlers[type] != null) {
            throw new IllegalStateException("frame type " + type + " is registered twice");
        }
    }

    @Nullable
    Handler handler(int type) {
        return handlers[type];
    }

    @Nullable
    BulkHandler bulkHandler(int type) {
        return bulkHandlers[type];
    }

    /** Takes a whole frame. */
    public interface Handler {
        void handle(Frame frame);
    }

    /** Takes the pieces of a {@link BulkSend}. Word 0 of a piece is its offset in the destination. */
    public interface BulkHandler {
        /** Says where a piece goes, or null to drop it. Only the header can be read. */
        @Nullable
        Loan place(Frame piece);

        /** The piece's offset in the destination. */
        default long offset(Frame piece, Loan place) {
            return piece.word(0);
        }

        /**
         * Runs after the piece has arrived. The bytes were stored if the loan still holds. Only the header can be read.
         */
        default void landed(Frame piece, @Nullable Loan place) {}
    }
}

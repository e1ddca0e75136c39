package dev.yonder.internal.protocol.window.remote;

import dev.yonder.data.Layout;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.protocol.window.part.Part;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a target keeps for one origin's lane to one window. Guarded by the engine lock. */
final class OriginState {
    private final Map<Long, Layout> layouts = new HashMap<>();
    private byte[] description = new byte[0];

    /** The first write that was refused since the last flush. */
    @Nullable
    RuntimeException refusal;

    /** The number of stores or bytes that were applied before a busy stripe deferred the current frame. */
    long done;

    /** The old values that the deferred frame has fetched so far. */
    MemorySegment fetched = MemorySegment.NULL;

    /** The part into which the arriving bulk piece is written directly, or null if the piece is buffered. */
    @Nullable
    Part lender;

    void describe(Frame frame) {
        long position = frame.word(2);
        if (position == 0) {
            description = new byte[Math.toIntExact(frame.word(3))];
        }
        frame.copyPayload(MemorySegment.ofArray(description), position);
        if (position + frame.payloadBytes() == description.length) {
            layouts.put(frame.word(1), Layout.decode(MemorySegment.ofArray(description)));
            description = new byte[0];
        }
    }

    Layout layout(Frame frame, long slot) {
        Layout layout = layouts.get(slot);
        if (layout == null) {
            throw frame.malformed("names the empty layout slot " + slot);
        }
        return layout;
    }
}

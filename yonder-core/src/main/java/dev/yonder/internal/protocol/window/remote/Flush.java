package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.FrameWriter;
import org.jspecify.annotations.Nullable;

/** Asks the target to confirm the writes that went before it, or to report the first that it refused. */
class Flush extends RemoteOperation<@Nullable Void> {
    private final long writes;

    Flush(Route route, long writes) {
        super(route);
        this.writes = writes;
    }

    @Override
    boolean write() {
        FrameWriter frame = ask(Wire.FLUSH, 2, 0);
        if (frame == null) {
            return false;
        }
        frame.end();
        asked(0);
        return true;
    }

    @Override
    void ending(@Nullable RuntimeException failure) {
        route.confirm(writes, failure == null ? null : this);
    }

    @Override
    public @Nullable Void result() {
        return null;
    }

    @Override
    String call() {
        return "a flush";
    }

    @Override
    String refusedCall() {
        return "a put, accumulate or signal before this flush";
    }
}

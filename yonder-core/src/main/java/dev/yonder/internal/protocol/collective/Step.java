package dev.yonder.internal.protocol.collective;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One step of a {@link Schedule}, whose methods show what the fields mean for each action. Instances are reused. */
final class Step {
    enum Action {
        SEND,
        RECEIVE,
        AWAIT_TRANSFERS,
        COPY,
        COPY_STRIDED,
        COMBINE,
        /** Runs the user's reducer. */
        APPLY,
        OPEN_ROUND,
        POST,
        AWAIT_POST,
        COUNT,
        STATE_SIZE,
        CHECK_SIZE,
        RUN
    }

    Action action = Action.AWAIT_TRANSFERS;
    int peer;
    boolean oneWay;
    long from;
    long right;
    long into;
    long bytes;
    long count;
    long fromStride;
    long intoStride;

    @Nullable
    Consumer<MemorySegment> task;
}

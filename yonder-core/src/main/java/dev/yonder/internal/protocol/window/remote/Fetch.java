package dev.yonder.internal.protocol.window.remote;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameWriter;
import org.jspecify.annotations.Nullable;

/** A load, a fetching atomic or a compare-and-exchange of one number. */
final class Fetch extends RemoteOperation<Long> {
    private final long offset;
    private final long code;
    private final long operand;
    private final boolean compares;
    private final long expected;
    private long bits;

    private Fetch(Route route, long offset, long code, long operand, boolean compares, long expected) {
        super(route);
        this.offset = offset;
        this.code = code;
        this.operand = operand;
        this.compares = compares;
        this.expected = expected;
    }

    static Fetch of(Route route, long offset, @Nullable Op op, DataType type, long operand) {
        return new Fetch(route, offset, Wire.code(op, type), operand, false, 0);
    }

    static Fetch comparing(Route route, long offset, DataType type, long expected, long replacement) {
        return new Fetch(route, offset, Wire.code(Op.REPLACE, type), replacement, true, expected);
    }

    @Override
    boolean write() {
        FrameWriter frame = compares ? ask(Wire.COMPARE, 6, 0) : ask(Wire.FETCH, 5, 0);
        if (frame == null) {
            return false;
        }
        frame.word(offset).word(code).word(operand);
        (compares ? frame.word(expected) : frame).end();
        asked(0);
        return true;
    }

    @Override
    void take(Frame answer) {
        bits = answer.word(2);
    }

    long bits() {
        return bits;
    }

    @Override
    public Long result() {
        return bits;
    }

    @Override
    String call() {
        return (Wire.op(code) == null ? "a get" : "an atomic") + " of the " + Wire.type(code) + " at offset " + offset;
    }
}

package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.internal.memory.reduce.ArrayKind;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A put, a get, an accumulate or a get-accumulate, whose origin and target have been checked to hold the same elements.
 *
 * @param place the elements at the target
 * @param op null for a plain copy
 * @param source null for a get, and for {@code NO_OP}
 * @param result null for a put or an accumulate
 * @param signal for a get, what the target applies after it has read the data. Other calls send their signal
 * separately.
 */
public record Transfer(
        Place place,
        @Nullable Op op,
        DataType type,
        @Nullable Buffer source,
        @Nullable Buffer result,
        @Nullable Signal signal) {

    public static Transfer put(long offset, Buffer source) {
        return new Transfer(Place.range(offset, source.place().bytes()), null, DataType.BYTE, source, null, null);
    }

    public static Transfer get(long offset, Buffer result) {
        return new Transfer(Place.range(offset, result.place().bytes()), null, DataType.BYTE, null, result, null);
    }

    public static Transfer put(long offset, Layout layout, MemorySegment source, long origin, Layout sourceLayout) {
        layout.requireNoOverlap();
        Buffer from = side(layout, source, origin, sourceLayout);
        return new Transfer(Place.of(offset, layout), null, DataType.BYTE, from, null, null);
    }

    public static Transfer get(long offset, Layout layout, MemorySegment result, long origin, Layout resultLayout) {
        resultLayout.requireNoOverlap();
        Buffer into = side(layout, result, origin, resultLayout);
        return new Transfer(Place.of(offset, layout), null, DataType.BYTE, null, into, null);
    }

    public static Transfer accumulate(long offset, Op op, DataType type, MemorySegment source) {
        type.elementsIn(source.byteSize());
        return atomic(Place.range(offset, source.byteSize()), op, type, Buffer.of(source), null);
    }

    public static Transfer getAccumulate(
            long offset, Op op, DataType type, MemorySegment source, MemorySegment result) {
        type.elementsIn(result.byteSize());
        if (op != Op.NO_OP && source.byteSize() != result.byteSize()) {
            throw new IllegalArgumentException(
                    "the source has " + source.byteSize() + " bytes and the result " + result.byteSize());
        }
        return atomic(Place.range(offset, result.byteSize()), op, type, Buffer.of(source), Buffer.of(result));
    }

    public static Transfer accumulate(
            long offset, Layout layout, Op op, MemorySegment source, long origin, Layout sourceLayout) {
        DataType type = atomicType(layout, op);
        return atomic(Place.of(offset, layout), op, type, side(layout, source, origin, sourceLayout), null);
    }

    public static Transfer getAccumulate(
            long offset,
            Layout layout,
            Op op,
            MemorySegment source,
            long sourceOrigin,
            Layout sourceLayout,
            MemorySegment result,
            long resultOrigin,
            Layout resultLayout) {
        DataType type = atomicType(layout, op);
        resultLayout.requireNoOverlap();
        Buffer from = op == Op.NO_OP ? null : side(layout, source, sourceOrigin, sourceLayout);
        return atomic(Place.of(offset, layout), op, type, from, side(layout, result, resultOrigin, resultLayout));
    }

    private static Buffer side(Layout atTarget, MemorySegment memory, long origin, Layout layout) {
        atTarget.requireSameElements(layout);
        return Buffer.of(memory, origin, layout);
    }

    private static DataType atomicType(Layout layout, Op op) {
        if (op != Op.NO_OP) {
            layout.requireNoOverlap();
        }
        return layout.type()
                .orElseThrow(() -> new IllegalArgumentException("atomic access needs elements of one type: " + layout));
    }

    private static Transfer atomic(
            Place place, Op op, DataType type, @Nullable Buffer source, @Nullable Buffer result) {
        type.require(op);
        Buffer operands = op == Op.NO_OP ? null : source;
        if (operands != null) {
            ArrayKind.check("source", operands.memory(), type);
        }
        if (result != null) {
            ArrayKind.check("result", result.memory(), type);
        }
        if (operands != null && result != null && !operands.hasGaps() && !result.hasGaps()) {
            if (operands.slice().asOverlappingSlice(result.slice()).isPresent()) {
                throw new IllegalArgumentException(
                        "the source and the result, of " + place.bytes() + " bytes each, overlap");
            }
        }
        return new Transfer(place, op, type, operands, result, null);
    }

    public Transfer with(Signal after) {
        return new Transfer(place, op, type, source, result, Objects.requireNonNull(after, "signal"));
    }

    /** The same transfer with other buffers at the origin. */
    public Transfer between(@Nullable Buffer otherSource, @Nullable Buffer otherResult) {
        return new Transfer(place, op, type, otherSource, otherResult, signal);
    }

    public long bytes() {
        return place.bytes();
    }

    /** Whether it is a put or a get with no gaps on either side. */
    public boolean isPlain() {
        Buffer buffer = source != null ? source : result;
        return op == null && place.layout() == null && buffer != null && !buffer.hasGaps();
    }

    /** The call in words. */
    public String describe() {
        String copy = result == null ? "a put" : "a get";
        String update = result == null ? "an accumulate" : "a get-accumulate";
        return (op == null ? copy : update) + " of " + bytes() + " bytes at offset " + place.start();
    }
}

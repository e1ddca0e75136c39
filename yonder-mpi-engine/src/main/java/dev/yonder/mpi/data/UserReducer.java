package dev.yonder.mpi.data;

import dev.yonder.data.Layout;
import dev.yonder.data.Reducer;
import dev.yonder.data.Reduction;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Shows packed operands to a program's function in the shape of their datatype. */
record UserReducer(Operator.Combiner combiner, Layout item) implements Reducer {
    Reduction reduction() {
        Checks.require(
                item.lowestByte() >= 0 && item.extent() >= 0,
                ErrorClass.TYPE,
                "a user's function cannot be shown elements before index 0");
        return Reduction.of(this, Math.max(1, item.bytes()));
    }

    @Override
    public void reduce(MemorySegment left, MemorySegment right) {
        if (right.byteSize() == 0) {
            return;
        }
        int count = Math.toIntExact(right.byteSize() / item.bytes());
        Layout all = item.repeat(count);
        ByteBuffer inOut = spread(right, all);
        combiner.combine(spread(left, all), inOut, count);
        Items.of(inOut, 0, all).pack(right, 0);
    }

    private static ByteBuffer spread(MemorySegment packed, Layout all) {
        byte[] bytes = new byte[Math.toIntExact(Math.max(all.extent(), all.highestByte() + 1))];
        Items.of(bytes, 0, all).unpack(packed, 0, packed.byteSize());
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}

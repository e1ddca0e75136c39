package mpi;

import dev.yonder.data.Layout;
import dev.yonder.data.Reducer;
import dev.yonder.data.Reduction;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Shows packed operands to a program's function in the shape of their datatype. */
record UserReducer(UserFunction function, Datatype type, TypeMap map) implements Reducer {
    Reduction reduction() {
        Checks.require(
                map.layout().lowestByte() >= 0 && map.layout().extent() >= 0,
                MPI.ERR_TYPE,
                "a user's function cannot be shown elements before index 0");
        return Reduction.of(this, Math.max(1, map.layout().bytes()));
    }

    @Override
    public void reduce(MemorySegment left, MemorySegment right) {
        if (right.byteSize() == 0) {
            return;
        }
        int count = Math.toIntExact(right.byteSize() / map.layout().bytes());
        ByteBuffer inOut = spread(right, count);
        try {
            function.call(spread(left, count), inOut, count, type);
        } catch (MPIException e) {
            throw new Misuse(e.getErrorClass(), e.getMessage(), e);
        }
        Items.of(inOut, count, map.layout()).pack(right, 0);
    }

    private ByteBuffer spread(MemorySegment packed, int count) {
        Layout all = map.layout().repeat(count);
        ByteBuffer buffer = MPI.slice(new byte[Math.toIntExact(Math.max(all.extent(), all.highestByte() + 1))], 0);
        Items.of(buffer, 1, all).unpack(packed, 0, packed.byteSize());
        return buffer;
    }
}

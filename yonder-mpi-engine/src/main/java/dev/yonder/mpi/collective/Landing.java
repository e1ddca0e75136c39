package dev.yonder.mpi.collective;

import dev.yonder.data.Blocks;
import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.data.Parts;
import java.lang.foreign.MemorySegment;

/** The place where a block from each rank arrives: the program's buffer if each is one run there, and else a packed copy. */
final class Landing {
    final MemorySegment memory;
    final Blocks blocks;
    private final Items[] parts;
    private final boolean direct;

    Landing(Parts arguments, int ranks) {
        parts = new Items[ranks];
        long[] offsets = new long[ranks];
        long[] sizes = new long[ranks];
        Data first = arguments.part(0);
        boolean runs = first.type().denseBytes() >= 0 && !(first.buffer() instanceof boolean[]);
        for (int rank = 0; rank < ranks; rank++) {
            Data part = arguments.part(rank);
            parts[rank] = part.items();
            sizes[rank] = parts[rank].bytes();
            offsets[rank] = sizes[rank] == 0 ? 0 : part.origin();
            runs &= offsets[rank] >= 0;
        }
        direct = runs;
        blocks = direct ? Blocks.at(offsets, sizes) : Blocks.packed(sizes);
        memory = direct ? Buffers.memoryOf(first.buffer()) : Buffers.scratch(blocks.extent());
    }

    void settle() {
        for (int rank = 0; !direct && rank < parts.length; rank++) {
            parts[rank].unpack(memory, blocks.offset(rank), blocks.bytes(rank));
        }
    }
}

package dev.yonder.mpi.file;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One rank's read or write: a payload, and the position in a view at which it starts. */
record Access(boolean writes, View view, long start, Payload payload) {
    Access {
        view.requireHolds(start, bytesIn(view, payload));
    }

    /** As in Open MPI, an empty view takes and gives nothing. */
    static long bytesIn(View view, Payload payload) {
        return view.isEmpty() ? 0 : payload.bytes();
    }

    long bytes() {
        return bytesIn(view, payload);
    }

    long end() {
        return start + bytes();
    }

    /** Whether there are bytes, and their offsets rise with their positions. */
    boolean ascends() {
        return bytes() > 0 && view.ascends(start, bytes());
    }

    long firstOffset() {
        return view.offsetOf(start);
    }

    long endOffset() {
        return view.offsetOf(end() - 1) + 1;
    }

    /** Gives the data for a range of positions, in the program's memory or packed into a buffer. */
    MemorySegment source(long position, long bytes, Scratch.Buffer buffer, boolean mustBeNative) {
        MemorySegment own = own(position, bytes, mustBeNative);
        if (own != null) {
            return own;
        }
        MemorySegment packed = buffer.first(bytes);
        payload.pack(position - start, packed);
        return packed;
    }

    /** Gives the place where the data for a range of positions should arrive. {@link #deliver} must follow. */
    MemorySegment destination(long position, long bytes, Scratch.Buffer buffer, boolean mustBeNative) {
        MemorySegment own = own(position, bytes, mustBeNative);
        return own != null ? own : buffer.first(bytes);
    }

    /** Unpacks what has arrived at the start of a destination, unless that is the program's memory. */
    void deliver(long position, MemorySegment destination, long arrived, Scratch.Buffer buffer) {
        if (arrived > 0 && buffer.starts(destination)) {
            payload.unpack(position - start, destination.asSlice(0, arrived));
        }
    }

    private @Nullable MemorySegment own(long position, long bytes, boolean mustBeNative) {
        MemorySegment own = payload.inPlace();
        return own == null || (mustBeNative && !own.isNative()) ? null : own.asSlice(position - start, bytes);
    }
}

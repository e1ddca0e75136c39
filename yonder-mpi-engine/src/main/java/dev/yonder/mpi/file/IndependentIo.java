package dev.yonder.mpi.file;

import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;

/**
 * A rank's own reads and writes. A write touches no byte between its runs, since another process may be writing there; a read
 * takes close runs in one call, gaps and all.
 */
final class IndependentIo {
    static final long CHUNK_BYTES = 1 << 20;
    /** Copying a gap of this size costs about as much as one more system call. */
    private static final long SIEVED_SPACING = 4096;

    private final Disk disk;
    private final Scratch scratch;

    IndependentIo(Disk disk, Scratch scratch) {
        this.disk = disk;
        this.scratch = scratch;
    }

    /** Gives the number of bytes, which falls short only where a read meets the file's end. */
    long run(Access access) {
        try (Scratch.Buffer chunk = scratch.buffer(Math.min(access.bytes(), CHUNK_BYTES))) {
            if (access.writes()) {
                write(access, chunk);
                return access.bytes();
            }
            return isWorthSieving(access) ? sieve(access, chunk) : read(access, chunk);
        }
    }

    private void write(Access access, Scratch.Buffer chunk) {
        for (long position = access.start(); position < access.end(); position += CHUNK_BYTES) {
            long first = position;
            MemorySegment data = access.source(first, Math.min(CHUNK_BYTES, access.end() - first), chunk, true);
            access.view()
                    .forEachRun(
                            first,
                            data.byteSize(),
                            (offset, at, bytes) -> disk.write(offset, data.asSlice(at - first, bytes)));
        }
    }

    private long read(Access access, Scratch.Buffer chunk) {
        for (long position = access.start(); position < access.end(); position += CHUNK_BYTES) {
            long bytes = Math.min(CHUNK_BYTES, access.end() - position);
            RunReader reader = new RunReader(position, access.destination(position, bytes, chunk, true));
            access.view().forEachRun(position, bytes, reader);
            access.deliver(position, reader.into, reader.filled, chunk);
            if (reader.filled < bytes) {
                return position - access.start() + reader.filled;
            }
        }
        return access.bytes();
    }

    /** Reads runs until one falls short. */
    private final class RunReader implements Layout.RunVisitor {
        private final long first;
        private final MemorySegment into;
        private long filled;

        RunReader(long first, MemorySegment into) {
            this.first = first;
            this.into = into;
        }

        @Override
        public void visit(long offset, long position, long bytes) {
            if (position - first == filled) {
                filled += disk.read(offset, into.asSlice(filled, bytes));
            }
        }
    }

    private static boolean isWorthSieving(Access access) {
        long runs = access.ascends() ? access.view().runsIn(access.bytes()) : 1;
        return runs > 1 && (access.endOffset() - access.firstOffset()) / runs <= SIEVED_SPACING;
    }

    private long sieve(Access access, Scratch.Buffer chunk) {
        View view = access.view();
        long end = access.endOffset();
        Pieces pieces = new Pieces();
        long position = access.start();
        try (Scratch.Buffer buffer = scratch.buffer(Math.min(end - access.firstOffset(), CHUNK_BYTES))) {
            boolean more = true;
            while (more && position < access.end()) {
                long offset = view.offsetOf(position);
                MemorySegment stripe = buffer.first(Math.min(end - offset, CHUNK_BYTES));
                long read = disk.read(offset, stripe);
                long bytes = view.positionAt(offset + read, position, access.end()) - position;
                MemorySegment into = access.destination(position, bytes, chunk, false);
                pieces.describe(view, position, bytes, offset);
                pieces.gather(stripe, into);
                access.deliver(position, into, bytes, chunk);
                position += bytes;
                more = read == stripe.byteSize();
            }
        }
        return position - access.start();
    }
}

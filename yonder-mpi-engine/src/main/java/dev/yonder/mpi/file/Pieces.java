package dev.yonder.mpi.file;

import dev.yonder.Received;
import dev.yonder.Team;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.error.WaitTimeoutException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The runs that one rank accesses in one stripe of a file, in ascending order. Equal runs at equal distances share an entry, so a
 * regular pattern is described in a few bytes.
 *
 * <pre>
 * entry: start (from the stripe's first byte), length, stride, count; each an int
 * </pre>
 */
final class Pieces {
    private static final int START = 0;
    private static final int LENGTH = 1;
    private static final int STRIDE = 2;
    private static final int COUNT = 3;
    private static final int FIELDS = 4;
    /** From so many runs on, a layout's tuned loop repays its making. */
    private static final int MANY_RUNS = 16;

    private int[] entries = new int[16 * FIELDS];
    private int used;

    /** Describes an ascending range of positions, all of which lie in the stripe that starts at an offset. */
    void describe(View view, long position, long bytes, long stripe) {
        used = 0;
        view.forEachRun(position, bytes, (offset, _, length) -> add((int) (offset - stripe), (int) length));
    }

    private void add(int start, int length) {
        int last = used - FIELDS;
        if (last >= 0 && entries[last + LENGTH] == length) {
            int count = entries[last + COUNT];
            int step = start - entries[last + START] - (count - 1) * entries[last + STRIDE];
            if (count == 1 || step == entries[last + STRIDE]) {
                entries[last + STRIDE] = step;
                entries[last + COUNT]++;
                return;
            }
        }
        if (used == entries.length) {
            entries = Arrays.copyOf(entries, 2 * used);
        }
        entries[used + START] = start;
        entries[used + LENGTH] = length;
        entries[used + STRIDE] = length;
        entries[used + COUNT] = 1;
        used += FIELDS;
    }

    MemorySegment message() {
        return MemorySegment.ofArray(entries).asSlice(0, (long) used * Integer.BYTES);
    }

    /** Takes on the pieces of another rank's {@link #message}. */
    void receive(Team team, int rank, int tag) {
        Received next = Grace.get(
                () -> team.probe(rank, tag),
                limit -> team.tryProbe(rank, tag, limit)
                        .orElseThrow(() -> new WaitTimeoutException("rank " + rank + " has not sent its pieces")));
        used = (int) next.count(DataType.INT);
        if (used > entries.length) {
            entries = new int[used];
        }
        Grace.await(team.receiveAsync(rank, tag, message()));
    }

    /** Copies packed data to its places in the stripe. */
    void scatter(MemorySegment packed, MemorySegment stripe) {
        copy(packed, stripe, true);
    }

    /** Packs the data of the pieces. */
    void gather(MemorySegment stripe, MemorySegment packed) {
        copy(packed, stripe, false);
    }

    private void copy(MemorySegment packed, MemorySegment stripe, boolean scatters) {
        long done = 0;
        for (int entry = 0; entry < used; entry += FIELDS) {
            long start = entries[entry + START];
            long length = entries[entry + LENGTH];
            long stride = entries[entry + STRIDE];
            int count = entries[entry + COUNT];
            if (count >= MANY_RUNS) {
                Layout runs = Layout.contiguous(DataType.BYTE, length).repeat(count, stride);
                if (scatters) {
                    runs.unpack(stripe, start, 0, packed, done, runs.bytes());
                } else {
                    runs.pack(stripe, start, 0, packed, done, runs.bytes());
                }
            } else {
                for (int run = 0; run < count; run++) {
                    if (scatters) {
                        MemorySegment.copy(packed, done + run * length, stripe, start + run * stride, length);
                    } else {
                        MemorySegment.copy(stripe, start + run * stride, packed, done + run * length, length);
                    }
                }
            }
            done += count * length;
        }
    }

    /** Sets a bit for each byte of the pieces. */
    void mark(BitSet bytes) {
        for (int entry = 0; entry < used; entry += FIELDS) {
            int start = entries[entry + START];
            for (int run = 0; run < entries[entry + COUNT]; run++, start += entries[entry + STRIDE]) {
                bytes.set(start, start + entries[entry + LENGTH]);
            }
        }
    }

    /** Counts the bytes of the pieces that lie within the first so many of the stripe. */
    long bytesBelow(long limit) {
        long bytes = 0;
        for (int entry = 0; entry < used && entries[entry + START] < limit; entry += FIELDS) {
            long reach = limit - entries[entry + START];
            long length = entries[entry + LENGTH];
            long whole = Math.min(entries[entry + COUNT] - 1, reach / entries[entry + STRIDE]);
            bytes += whole * length + Math.min(length, reach - whole * entries[entry + STRIDE]);
        }
        return bytes;
    }
}

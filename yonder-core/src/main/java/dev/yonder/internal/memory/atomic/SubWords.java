package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** Atomics on an aligned byte or short, through the int that encloses it: the JDK has none of their width. */
final class SubWords {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    private SubWords() {}

    static boolean isEnclosed(MemorySegment target, long offset) {
        long word = wordOf(target, offset);
        return word >= 0 && word + Integer.BYTES <= target.byteSize();
    }

    static long fetchAndOp(MemorySegment target, long offset, Op op, DataType type, long operand) {
        long word = wordOf(target, offset);
        long seen = Scalars.narrow(type, read(target, word) >> shift(offset - word, type));
        while (op != Op.NO_OP) {
            long found = compareAndExchange(target, offset, type, seen, Scalars.combine(op, type, seen, operand));
            if (found == seen) {
                break;
            }
            seen = found;
        }
        return seen;
    }

    static long compareAndExchange(MemorySegment target, long offset, DataType type, long expected, long replacement) {
        long word = wordOf(target, offset);
        int shift = shift(offset - word, type);
        int mask = ((1 << (Byte.SIZE * type.bytes())) - 1) << shift;
        int seen = read(target, word);
        // A change to a neighbour fails the exchange of the int, but must not fail that of the element.
        while ((seen & mask) == (((int) expected << shift) & mask)) {
            int replaced = (seen & ~mask) | (((int) replacement << shift) & mask);
            int found = CpuAtomics.compareAndExchangeInt(target, word, seen, replaced);
            if (found == seen) {
                break;
            }
            seen = found;
        }
        return Scalars.narrow(type, seen >> shift);
    }

    private static int read(MemorySegment target, long word) {
        return CpuAtomics.fetchAndOpInt(target, word, Op.NO_OP, 0);
    }

    private static long wordOf(MemorySegment target, long offset) {
        return offset - ((target.address() + offset) & (Integer.BYTES - 1));
    }

    private static int shift(long byteInWord, DataType type) {
        return Byte.SIZE * (int) (LITTLE_ENDIAN ? byteInWord : Integer.BYTES - type.bytes() - byteInWord);
    }
}

package dev.yonder.mpi.file;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A program's items in the standard's portable representation, in which every number is big-endian. */
final class External32 implements Payload {
    private final Payload packed;
    private final Words words;

    External32(Payload packed, Words words, boolean writes) {
        assert ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
        this.packed = packed;
        this.words = words;
        if (writes && words.narrows()) {
            requireNarrowValues();
        }
    }

    /** Open MPI drops the upper half of a value that does not fit. */
    private void requireNarrowValues() {
        long[] value = {0};
        words.visit(0, bytes(), new Words.Visitor() {
            @Override
            public void reversed(long from, long file, long bytes, int width) {}

            @Override
            public void narrowed(long from, long file) {
                packed.pack(from, MemorySegment.ofArray(value));
                Checks.require(
                        value[0] == (int) value[0],
                        ErrorClass.CONVERSION,
                        "external32 has four bytes for the value of a LONG_INT, which cannot hold",
                        value[0]);
            }
        });
    }

    @Override
    public long bytes() {
        return packed.bytes() / words.packedBytes() * words.fileBytes();
    }

    @Override
    public @Nullable MemorySegment inPlace() {
        return null;
    }

    @Override
    public void pack(long from, MemorySegment into) {
        words.visit(from, from + into.byteSize(), (source, file, bytes, width) -> {
            MemorySegment numbers = into.asSlice(file - from, bytes);
            packed.pack(source, numbers);
            reverse(numbers, width);
        });
    }

    @Override
    public void unpack(long from, MemorySegment range) {
        words.visit(from, from + range.byteSize(), new Words.Visitor() {
            @Override
            public void reversed(long target, long file, long bytes, int width) {
                MemorySegment numbers = range.asSlice(file - from, bytes);
                reverse(numbers, width);
                packed.unpack(target, numbers);
            }

            @Override
            public void narrowed(long target, long file) {
                int[] signs = {range.get(JAVA_BYTE, file - from) >> Byte.SIZE};
                packed.unpack(target + Integer.BYTES, MemorySegment.ofArray(signs));
            }
        });
    }

    private static void reverse(MemorySegment numbers, int width) {
        if (width == Long.BYTES) {
            for (long at = 0; at < numbers.byteSize(); at += Long.BYTES) {
                numbers.set(JAVA_LONG_UNALIGNED, at, Long.reverseBytes(numbers.get(JAVA_LONG_UNALIGNED, at)));
            }
        } else if (width == Integer.BYTES) {
            for (long at = 0; at < numbers.byteSize(); at += Integer.BYTES) {
                numbers.set(JAVA_INT_UNALIGNED, at, Integer.reverseBytes(numbers.get(JAVA_INT_UNALIGNED, at)));
            }
        } else if (width > 1) {
            for (long at = 0; at < numbers.byteSize(); at += width) {
                for (long low = at, high = at + width - 1; low < high; low++, high--) {
                    byte kept = numbers.get(JAVA_BYTE, low);
                    numbers.set(JAVA_BYTE, low, numbers.get(JAVA_BYTE, high));
                    numbers.set(JAVA_BYTE, high, kept);
                }
            }
        }
    }

    @Override
    public long packedBytes(long rowBytes) {
        long[] bytes = {rowBytes / words.fileBytes() * words.packedBytes()};
        words.visit(0, rowBytes % words.fileBytes(), new Words.Visitor() {
            @Override
            public void reversed(long from, long file, long length, int width) {
                bytes[0] += length;
            }

            @Override
            public void narrowed(long from, long file) {
                bytes[0] += Integer.BYTES;
            }
        });
        return bytes[0];
    }

    @Override
    public void settle(long packedBytes) {
        packed.settle(packedBytes);
    }
}

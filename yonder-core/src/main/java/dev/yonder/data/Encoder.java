package dev.yonder.data;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.yonder.error.CodecException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.function.BiConsumer;

/** The growing buffer that a {@link Codec} writes to. Numbers are little-endian. Not thread-safe; no method waits. */
public final class Encoder {
    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private static final int MOST_BYTES = Integer.MAX_VALUE - 8;

    /** How many values of recursive types enclose the one being written. */
    int depth;

    /** Whether equal values must give equal bytes, at the cost of the order of sets and maps and the bits of a NaN. */
    private final boolean canonical;

    private byte[] bytes = new byte[128];
    private int size;

    /** Makes an empty buffer. */
    public Encoder() {
        this(false);
    }

    private Encoder(boolean canonical) {
        this.canonical = canonical;
    }

    /**
     * {@return an empty buffer in which equal values give equal bytes} It sorts the members of sets and maps by their bytes, and
     * gives every lone NaN the same bits.
     */
    public static Encoder canonical() {
        return new Encoder(true);
    }

    /** {@return the {@link #hash} of a value's {@link #canonical} bytes} */
    public static <T> long stableHash(T value, Codec<T> codec) {
        Encoder out = canonical();
        codec.write(value, out);
        return out.hash();
    }

    /** {@return a hash of the bytes written, which is the same in every JVM} */
    public long hash() {
        long hash = size;
        int at = 0;
        for (; size - at > 2 * Long.BYTES; at += Long.BYTES) {
            hash = mix(hash ^ (long) LONG.get(bytes, at));
        }
        // Most keys have at most two words, and take no branch that depends on their length.
        hash = mix(mix(mix(hash ^ paddedWord(at)) ^ paddedWord(at + Long.BYTES)));
        return hash ^ (hash >>> 33);
    }

    /** {@return the eight bytes from an offset on, little-endian, with zeros for those that have not been written} */
    public long paddedWord(int at) {
        int halfBits = Math.clamp(size - (long) at, 0, Long.BYTES) * (Byte.SIZE / 2);
        // At the array's end the word is read from further left, and shifted into place.
        int start = Math.min(at, bytes.length - Long.BYTES);
        return ((long) LONG.get(bytes, start) >>> ((at - start) * Byte.SIZE)) & ~(-1L << halfBits << halfBits);
    }

    /** One round of MurmurHash3's finisher. */
    private static long mix(long word) {
        return (word ^ (word >>> 33)) * 0xff51afd7ed558ccdL;
    }

    /** A string caches its hash code, which the language fixes, so this costs two loads. */
    static long fingerprint(Codec<?> codec) {
        String schema = codec.schema();
        return ((long) schema.length() << Integer.SIZE) | Integer.toUnsignedLong(schema.hashCode());
    }

    /** Appends a value as {@link Codec#encode} gives it, and returns this buffer. */
    public <T> Encoder writeChecked(T value, Codec<T> codec) {
        Objects.requireNonNull(value, "value");
        writeLong(fingerprint(codec));
        codec.write(value, this);
        return this;
    }

    /** Appends a boolean, as one byte. */
    public void writeBoolean(boolean value) {
        writeByte((byte) (value ? 1 : 0));
    }

    /** Appends a byte. */
    public void writeByte(byte value) {
        int at = claim(1);
        bytes[at] = value;
    }

    /** Appends a range of bytes as they are, with no length. */
    public void writeBytes(byte[] source, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, source.length);
        int at = claim(count);
        System.arraycopy(source, offset, bytes, at, count);
    }

    /** Appends a short. */
    public void writeShort(short value) {
        int at = claim(Short.BYTES);
        SHORT.set(bytes, at, value);
    }

    /** Appends a char. */
    public void writeChar(char value) {
        writeShort((short) value);
    }

    /** Appends an int. */
    public void writeInt(int value) {
        int at = claim(Integer.BYTES);
        INT.set(bytes, at, value);
    }

    /** Appends a long. */
    public void writeLong(long value) {
        int at = claim(Long.BYTES);
        LONG.set(bytes, at, value);
    }

    /** Appends a float. */
    public void writeFloat(float value) {
        writeInt(canonical ? Float.floatToIntBits(value) : Float.floatToRawIntBits(value));
    }

    /** Appends a double. */
    public void writeDouble(double value) {
        writeLong(canonical ? Double.doubleToLongBits(value) : Double.doubleToRawLongBits(value));
    }

    /** Appends a number of 0 or more, in one byte for each seven bits that it needs. */
    public void writeCount(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("a count is 0 or more, not " + count);
        }
        int rest = count;
        for (; rest >= 0x80; rest >>>= 7) {
            writeByte((byte) (rest | 0x80));
        }
        writeByte((byte) rest);
    }

    /** Appends any string: its length, whether it is wide, and its chars in one byte each if all fit, or else in two. */
    public void writeString(String value) {
        int length = value.length();
        writeCount(length);
        int start = claim(1L + length);
        byte[] room = bytes;
        int seen = 0;
        for (int i = 0; i < length; i++) {
            char next = value.charAt(i);
            seen |= next;
            room[start + 1 + i] = (byte) next;
        }
        room[start] = (byte) (seen > 0xff ? 1 : 0);
        if (seen > 0xff) {
            claim(length);
            for (int i = 0; i < length; i++) {
                SHORT.set(bytes, start + 1 + Character.BYTES * i, (short) value.charAt(i));
            }
        }
    }

    /** Appends the length and the elements of a primitive array. */
    void writeArray(Object array, int length, ValueLayout element) {
        writeCount(length);
        int at = claim(length * element.byteSize());
        MemorySegment.copy(array, 0, MemorySegment.ofArray(bytes), element, at, length);
    }

    /** Appends a count and the members of a collection whose order does not matter to its equality. */
    <T> void writeUnordered(Collection<T> members, BiConsumer<T, Encoder> writer) {
        writeCount(members.size());
        if (!canonical) {
            members.forEach(member -> writer.accept(member, this));
            return;
        }
        members.stream()
                .map(member -> {
                    Encoder out = canonical();
                    out.depth = depth;
                    writer.accept(member, out);
                    return out.toByteArray();
                })
                .sorted(Arrays::compare)
                .forEachOrdered(member -> writeBytes(member, 0, member.length));
    }

    /** {@return the number of bytes written} */
    public int size() {
        return size;
    }

    /** Empties the buffer, and keeps its memory. */
    public void clear() {
        size = 0;
        depth = 0;
    }

    /** {@return a view of the bytes written, which holds until the next write} */
    public MemorySegment segment() {
        return MemorySegment.ofArray(bytes).asSlice(0, size);
    }

    /** {@return the buffer's own array, which starts with the bytes written and holds until the next write} */
    public byte[] array() {
        return bytes;
    }

    /** {@return a copy of the bytes written} */
    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** Gives the place of so many more bytes. It may replace the array, so call it before reading that field. */
    private int claim(long count) {
        int at = size;
        if (count > bytes.length - at) {
            grow(at + count);
        }
        size = at + (int) count;
        return at;
    }

    private void grow(long needed) {
        if (needed > MOST_BYTES) {
            throw new CodecException("an encoded value must be under 2 GiB, and this one has at least " + needed
                    + " bytes; send it in parts");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(MOST_BYTES, Math.max(needed + 64, 2L * bytes.length)));
    }
}

package dev.yonder.data;

import dev.yonder.error.CodecException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The bytes that a {@link Codec} reads from, in the order in which an {@link Encoder} wrote them. A read past the end, or of
 * something that no encoder writes, throws {@link CodecException}. Not thread-safe; no method waits.
 */
public final class Decoder {
    /** How many values of recursive types enclose the one being read. */
    int depth;

    private final byte[] bytes;
    private int position;

    /** Reads from an array, which must not change meanwhile. */
    public Decoder(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Reads from a copy of a segment. */
    public Decoder(MemorySegment bytes) {
        this(bytes.toArray(ValueLayout.JAVA_BYTE));
    }

    /** Reads all the remaining bytes as {@link Codec#decode} does. */
    public <T> T readChecked(Codec<T> codec) {
        if (remaining() < Long.BYTES || readLong() != Encoder.fingerprint(codec)) {
            throw new CodecException("the writer's type differs from this reader's, which is " + codec.schema()
                    + "; both need the same names, components and order");
        }
        T value;
        try {
            value = codec.read(this);
        } catch (CodecException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new CodecException("building " + codec.schema() + " threw " + e, e, null);
        }
        if (remaining() > 0) {
            throw damaged(remaining() + " bytes follow the value");
        }
        return value;
    }

    /** {@return the number of bytes not yet read} */
    public int remaining() {
        return bytes.length - position;
    }

    /** {@return the next boolean} */
    public boolean readBoolean() {
        byte value = readByte();
        if ((value & ~1) != 0) {
            throw damaged(value + " is no boolean");
        }
        return value != 0;
    }

    /** {@return the next byte} */
    public byte readByte() {
        return bytes[take(1)];
    }

    /** {@return a copy of the next bytes} */
    public byte[] readBytes(int count) {
        if (count < 0) {
            throw damaged("there cannot be " + count + " bytes");
        }
        int at = take(count);
        return Arrays.copyOfRange(bytes, at, at + count);
    }

    /** {@return the next short} */
    public short readShort() {
        return (short) Encoder.SHORT.get(bytes, take(Short.BYTES));
    }

    /** {@return the next char} */
    public char readChar() {
        return (char) readShort();
    }

    /** {@return the next int} */
    public int readInt() {
        return (int) Encoder.INT.get(bytes, take(Integer.BYTES));
    }

    /** {@return the next long} */
    public long readLong() {
        return (long) Encoder.LONG.get(bytes, take(Long.BYTES));
    }

    /** {@return the next float} */
    public float readFloat() {
        return Float.intBitsToFloat(readInt());
    }

    /** {@return the next double} */
    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    /**
     * Reads what {@link Encoder#writeCount} wrote, and refuses more elements than the remaining bytes can hold. So the result
     * is safe to allocate.
     *
     * @param leastBytesEach the fewest bytes that one element takes
     */
    public int readCount(int leastBytesEach) {
        long count = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = readByte();
            count |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                if (count > Integer.MAX_VALUE || count * leastBytesEach > remaining()) {
                    throw damaged(count + " elements cannot lie in the " + remaining() + " bytes that remain");
                }
                return (int) count;
            }
        }
        throw damaged("a count has more than five bytes");
    }

    /** {@return the next string} */
    public String readString() {
        int length = readCount(1);
        if (!readBoolean()) {
            return new String(bytes, take(length), length, StandardCharsets.ISO_8859_1);
        }
        int at = take((long) Character.BYTES * length);
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = (char) (short) Encoder.SHORT.get(bytes, at + Character.BYTES * i);
        }
        return new String(chars);
    }

    Object readArray(ValueLayout element) {
        int length = readCount((int) element.byteSize());
        Object array = Array.newInstance(element.carrier(), length);
        MemorySegment.copy(MemorySegment.ofArray(bytes), element, take(length * element.byteSize()), array, 0, length);
        return array;
    }

    /** Reads the number of one of so many constants or cases. */
    int readChoice(int choices) {
        int choice = readCount(0);
        if (choice >= choices) {
            throw damaged("there is no case " + choice + " among " + choices);
        }
        return choice;
    }

    CodecException damaged(String why) {
        return new CodecException("the bytes are damaged at " + position + " of " + bytes.length + ": " + why);
    }

    private int take(long count) {
        int at = position;
        if (count > bytes.length - at) {
            throw damaged("they end within a value");
        }
        position = at + (int) count;
        return at;
    }
}

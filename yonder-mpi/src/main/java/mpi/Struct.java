package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a record in a byte buffer. A subclass adds the fields in order, keeps the offsets that it gets, and makes a
 * {@link Data} with an accessor for each. No padding is put between fields unless {@link #setOffset} asks for it.
 */
public abstract class Struct {
    private record Field(int offset, int length, Datatype type) {}

    private final List<Field> fields = new ArrayList<>();
    private int end;
    private volatile @Nullable Datatype datatype;

    /** Makes a struct with no fields. */
    public Struct() {}

    /** Makes an accessor of the subclass's own kind. */
    protected abstract Data newData();

    /** Gives the bytes from one record to the next. No field can be added afterwards. */
    public final int getExtent() throws MPIException {
        return getType().getExtent();
    }

    /** Gives the committed datatype of one record. No field can be added afterwards. */
    public final Datatype getType() throws MPIException {
        Datatype type = datatype;
        if (type == null) {
            type = Datatype.createStruct(
                    fields.stream().mapToInt(Field::length).toArray(),
                    fields.stream().mapToInt(Field::offset).toArray(),
                    fields.stream().map(Field::type).toArray(Datatype[]::new));
            type.commit();
            datatype = type;
        }
        return type;
    }

    /** Gives an accessor of the first record. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** Gives an accessor of the record at an index. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return dataAt(buffer, Math.multiplyExact(index, getExtent()));
    }

    /** Gives an accessor of the first record. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /** Gives an accessor of the record at an index. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(MPI.slice(array, 0), index);
    }

    // The bindings let the caller name the subclass.
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private <T extends Data> T dataAt(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.start = offset;
        return (T) data;
    }

    /** Moves the place of the next field forward, to an offset in bytes. */
    public final Struct setOffset(int offset) {
        if (datatype != null) {
            throw new IllegalStateException("a struct cannot change once its datatype has been used");
        }
        if (offset < end) {
            throw new IllegalArgumentException(
                    "offset " + offset + " lies within the " + end + " bytes of earlier fields");
        }
        end = offset;
        return this;
    }

    private int add(Datatype type, int length) {
        int offset = end;
        setOffset(Math.toIntExact(offset + length * type.core().extents(1)));
        fields.add(new Field(offset, length, type));
        return offset;
    }

    /** Adds one byte, and gives its offset. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds an array of bytes, and gives its offset. */
    public final int addByte(int length) {
        return add(MPI.BYTE, length);
    }

    /** Adds one char, and gives its offset. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds an array of chars, and gives its offset. */
    public final int addChar(int length) {
        return add(MPI.CHAR, length);
    }

    /** Adds one short, and gives its offset. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds an array of shorts, and gives its offset. */
    public final int addShort(int length) {
        return add(MPI.SHORT, length);
    }

    /** Adds one int, and gives its offset. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds an array of ints, and gives its offset. */
    public final int addInt(int length) {
        return add(MPI.INT, length);
    }

    /** Adds one long, and gives its offset. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds an array of longs, and gives its offset. */
    public final int addLong(int length) {
        return add(MPI.LONG, length);
    }

    /** Adds one float, and gives its offset. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds an array of floats, and gives its offset. */
    public final int addFloat(int length) {
        return add(MPI.FLOAT, length);
    }

    /** Adds one double, and gives its offset. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds an array of doubles, and gives its offset. */
    public final int addDouble(int length) {
        return add(MPI.DOUBLE, length);
    }

    /** Adds a nested struct, and gives its offset. */
    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /** Adds an array of nested structs, and gives its offset. */
    public final int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    /** Adds a field of any datatype, and gives its offset. */
    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /** Adds an array of any datatype, and gives its offset. */
    public final int addData(Datatype type, int length) throws MPIException {
        return Errhandler.call(() -> add(type, length));
    }

    /**
     * One record in a buffer. Each accessor takes the offset that adding the field gave and, for an array, an index. It
     * throws {@link IllegalArgumentException} if the struct has no such element of that type.
     */
    public abstract class Data {
        private ByteBuffer buffer = ByteBuffer.allocate(0);
        private int start;

        /** Makes an accessor, which {@link Struct#getData} then points at its record. */
        public Data() {}

        /** Gives a view of the buffer from this record on. */
        public final ByteBuffer getBuffer() {
            return MPI.slice(buffer, start);
        }

        private int place(int offset, int index, @Nullable Datatype type) {
            for (Field field : fields) {
                if (field.offset == offset && field.type.equals(type) && index >= 0 && index < field.length) {
                    return start + offset + index * (int) field.type.core().extents(1);
                }
            }
            throw new IllegalArgumentException(
                    "the struct has no field of that type at offset " + offset + " with an element " + index);
        }

        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        protected final byte getByte(int field, int index) {
            return buffer.get(place(field, index, MPI.BYTE));
        }

        protected final void putByte(int field, byte value) {
            putByte(field, 0, value);
        }

        protected final void putByte(int field, int index, byte value) {
            buffer.put(place(field, index, MPI.BYTE), value);
        }

        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        protected final char getChar(int field, int index) {
            return buffer.getChar(place(field, index, MPI.CHAR));
        }

        protected final void putChar(int field, char value) {
            putChar(field, 0, value);
        }

        protected final void putChar(int field, int index, char value) {
            buffer.putChar(place(field, index, MPI.CHAR), value);
        }

        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        protected final short getShort(int field, int index) {
            return buffer.getShort(place(field, index, MPI.SHORT));
        }

        protected final void putShort(int field, short value) {
            putShort(field, 0, value);
        }

        protected final void putShort(int field, int index, short value) {
            buffer.putShort(place(field, index, MPI.SHORT), value);
        }

        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        protected final int getInt(int field, int index) {
            return buffer.getInt(place(field, index, MPI.INT));
        }

        protected final void putInt(int field, int value) {
            putInt(field, 0, value);
        }

        protected final void putInt(int field, int index, int value) {
            buffer.putInt(place(field, index, MPI.INT), value);
        }

        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        protected final long getLong(int field, int index) {
            return buffer.getLong(place(field, index, MPI.LONG));
        }

        protected final void putLong(int field, long value) {
            putLong(field, 0, value);
        }

        protected final void putLong(int field, int index, long value) {
            buffer.putLong(place(field, index, MPI.LONG), value);
        }

        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        protected final float getFloat(int field, int index) {
            return buffer.getFloat(place(field, index, MPI.FLOAT));
        }

        protected final void putFloat(int field, float value) {
            putFloat(field, 0, value);
        }

        protected final void putFloat(int field, int index, float value) {
            buffer.putFloat(place(field, index, MPI.FLOAT), value);
        }

        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        protected final double getDouble(int field, int index) {
            return buffer.getDouble(place(field, index, MPI.DOUBLE));
        }

        protected final void putDouble(int field, double value) {
            putDouble(field, 0, value);
        }

        protected final void putDouble(int field, int index, double value) {
            buffer.putDouble(place(field, index, MPI.DOUBLE), value);
        }

        @SuppressWarnings("TypeParameterUnusedInFormals")
        protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        @SuppressWarnings("TypeParameterUnusedInFormals")
        protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
            Struct nested = struct;
            return nested.dataAt(buffer, place(field, index, nested.datatype));
        }

        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return MPI.slice(buffer, place(field, 0, type));
        }

        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return MPI.slice(buffer, place(field, index, type));
        }
    }
}

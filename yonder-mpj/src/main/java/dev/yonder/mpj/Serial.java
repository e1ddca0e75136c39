package dev.yonder.mpj;

import dev.yonder.data.Layout;
import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Java serialization of the objects that a datatype selects in an array. For that, the datatype counts each object as one byte.
 * Reading obeys the JVM's serial filter, as every {@link ObjectInputStream} does.
 */
public final class Serial {
    private Serial() {}

    private static int[] indexesOf(Data data, long most) {
        Layout all = data.type().map().layout().repeat(Items.checkedCount(data.count()));
        int[] indexes = new int[Math.toIntExact(Math.min(most, all.bytes()))];
        int length = arrayOf(data).length;
        all.forEachRun(0, indexes.length, (start, position, run) -> {
            long first = data.origin() + start;
            if (first < 0 || first + run > length) {
                throw new Misuse(
                        ErrorClass.BUFFER,
                        "the call needs objects " + first + " to " + (first + run) + " of an array that has " + length);
            }
            for (int i = 0; i < run; i++) {
                indexes[(int) position + i] = (int) first + i;
            }
        });
        return indexes;
    }

    private static @Nullable Object[] arrayOf(Data data) {
        if (data.buffer() instanceof Buffers.Unfit(String reason)) {
            throw new Misuse(ErrorClass.BUFFER, reason);
        }
        return data.buffer() instanceof Object[] array ? array : new Object[0];
    }

    public static byte[] write(Data data) {
        @Nullable Object[] array = arrayOf(data);
        int[] indexes = indexesOf(data, Long.MAX_VALUE);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeInt(indexes.length);
            for (int index : indexes) {
                out.writeObject(array[index]);
            }
        } catch (IOException e) {
            throw new Misuse(ErrorClass.TYPE, "cannot serialize an object of MPI.OBJECT: " + e, e);
        }
        return bytes.toByteArray();
    }

    /** Fills the start of the data with what {@link #write} gave, or changes nothing if that cannot be read. */
    public static void read(byte[] bytes, Data data) {
        try (ObjectInputStream in = new ProgramsInput(bytes)) {
            int count = in.readInt();
            int[] indexes = indexesOf(data, count);
            if (indexes.length < count) {
                throw new Misuse(ErrorClass.TRUNCATE, count + " objects do not fit a count of " + indexes.length);
            }
            @Nullable Object[] array = arrayOf(data);
            // An array of the same class refuses an object of the wrong type before the program's has changed.
            @Nullable
            Object[] read = (Object[]) Array.newInstance(array.getClass().getComponentType(), count);
            for (int i = 0; i < count; i++) {
                read[i] = in.readObject();
            }
            for (int i = 0; i < count; i++) {
                array[indexes[i]] = read[i];
            }
        } catch (IOException | ClassNotFoundException | ArrayStoreException e) {
            throw new Misuse(ErrorClass.TYPE, "cannot take in an object of MPI.OBJECT: " + e, e);
        }
    }

    /** Writes the length of the serialized objects and then those, from a position on, and gives the position after them. */
    public static int pack(Data data, byte[] packed, int position) {
        byte[] bytes = write(data);
        return bytesOf(bytes).pack(packed, lengthIn(new int[] {bytes.length}).pack(packed, position));
    }

    /** Reads what {@link #pack} wrote, and gives the position after it. */
    public static int unpack(Data data, byte[] packed, int position) {
        int[] length = new int[1];
        int start = lengthIn(length).unpack(packed, position);
        Checks.require(
                length[0] >= 0 && length[0] <= packed.length - start,
                ErrorClass.TYPE,
                "no objects are packed at",
                position);
        read(Arrays.copyOfRange(packed, start, start + length[0]), data);
        return start + length[0];
    }

    static Data bytesOf(byte[] bytes) {
        return new Data(bytes, 0, bytes.length, ItemType.BYTE);
    }

    private static Data lengthIn(int[] length) {
        return new Data(length, 0, Integer.BYTES, ItemType.BYTE);
    }

    /** Finds the program's classes also where a loader below Yonder's has them, as under {@code java FILE.java}. */
    private static final class ProgramsInput extends ObjectInputStream {
        ProgramsInput(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(
                        type.getName(), false, Thread.currentThread().getContextClassLoader());
            } catch (ClassNotFoundException e) {
                return super.resolveClass(type);
            }
        }
    }
}

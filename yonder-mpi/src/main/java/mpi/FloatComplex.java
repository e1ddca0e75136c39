package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** One number of type {@link MPI#FLOAT_COMPLEX} in a buffer or an array. An index counts complex numbers. */
public final class FloatComplex {
    private final FloatBuffer parts;
    private final int real;

    private FloatComplex(FloatBuffer parts, int index) {
        this.parts = parts;
        this.real = Math.multiplyExact(2, index);
    }

    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    public static FloatComplex get(float[] array, int index) {
        return new FloatComplex(FloatBuffer.wrap(array), index);
    }

    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    public static FloatComplex get(ByteBuffer buffer, int index) {
        return new FloatComplex(buffer.asFloatBuffer(), index);
    }

    public float getReal() {
        return parts.get(real);
    }

    public float getImag() {
        return parts.get(real + 1);
    }

    public void putReal(float value) {
        parts.put(real, value);
    }

    public void putImag(float value) {
        parts.put(real + 1, value);
    }

    /** Gives a view of the buffer from this number on. */
    public FloatBuffer getBuffer() {
        return MPI.slice(parts, real);
    }
}

package mpjbuf;

/** Room for packed data, which is sent and received as {@code MPI.PACKED}. Each call names its own position in it. */
public class Buffer {
    private final byte[] bytes;

    /** Makes a buffer of so many bytes. */
    public Buffer(int capacity) {
        bytes = new byte[capacity];
    }

    /** Makes a buffer of the memory's size. Yonder needs no room for a header, so the offset and capacity are not used. */
    public Buffer(RawBuffer memory, int offset, int capacity) {
        bytes = new byte[memory.getCapacity()];
    }

    /** Gives the size in bytes. */
    public int getCapacity() {
        return bytes.length;
    }

    /** Gives the memory, for {@link BufferFactory#destroy}. */
    public RawBuffer getStaticBuffer() {
        return this::getCapacity;
    }

    /** Gives the packed data itself, not a copy. MPJ Express has no such method. */
    public byte[] array() {
        return bytes;
    }

    /** Does nothing, since the buffer can always be read. */
    public void commit() {}

    /** Does nothing, since the buffer can always be written. */
    public void clear() {}

    /** Does nothing, since the collector frees the memory. */
    public void free() {}
}

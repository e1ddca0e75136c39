package mpjbuf;

/** Makes the memory for a {@link Buffer}. */
public abstract class BufferFactory {
    private BufferFactory() {}

    /** Gives memory of so many bytes. */
    public static RawBuffer create(int size) {
        return () -> size;
    }

    /** Does nothing, since the collector frees the memory. */
    public static void destroy(RawBuffer buffer) {}
}

package mpjbuf;

/** The memory behind a {@link Buffer}. */
public interface RawBuffer {
    /** Gives the size in bytes. */
    int getCapacity();
}

package dev.yonder.internal.bootstrap.pmi;

import java.io.Closeable;
import java.io.IOException;

/** A blocking stream of bytes between a rank and its launcher. One thread may read while another writes. */
public interface Pipe extends Closeable {
    /** Waits for at least one byte, and returns how many were read, or -1 at the end. */
    int read(byte[] into) throws IOException;

    /** Sends the bytes in one write, since Slurm takes each read as one command. */
    void write(byte[] bytes) throws IOException;
}

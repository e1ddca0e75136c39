package dev.yonder.internal.bootstrap.pmi;

import dev.yonder.error.YonderException;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Lines over a pipe. One thread reads; any thread writes. */
public final class PmiStream implements Closeable {
    static final int LONGEST_LINE = 1 << 18;

    private final Pipe pipe;
    private final byte[] buffer = new byte[4096];
    private final StringBuilder line = new StringBuilder();
    private int position;
    private int limit;

    public PmiStream(Pipe pipe) {
        this.pipe = pipe;
    }

    /** The next line, or null once the pipe has ended. After an {@link OutOfMemoryError} it goes on where it was. */
    public @Nullable PmiLine read() throws IOException {
        while (line.length() <= LONGEST_LINE) {
            if (position >= limit) {
                limit = pipe.read(buffer);
                position = 0;
                if (limit < 0) {
                    return null;
                }
            }
            char next = (char) Byte.toUnsignedInt(buffer[position]);
            if (next == '\n') {
                PmiLine whole = PmiLine.parse(line.toString());
                line.setLength(0);
                position++;
                return whole;
            }
            line.append(next);
            position++;
        }
        throw new YonderException("a PMI line is longer than " + LONGEST_LINE + " bytes");
    }

    public synchronized void write(PmiLine line) throws IOException {
        pipe.write(line.bytes());
    }

    @Override
    public void close() throws IOException {
        pipe.close();
    }
}

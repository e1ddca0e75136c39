package dev.yonder.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.yonder.data.Encoder;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;

/** Writes one rank's file, and computes its checksum. */
final class PartWriter implements AutoCloseable {
    private static final int BUFFER_BYTES = 256 << 10;

    private final FileChannel file;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final CRC32C checksum = new CRC32C();
    private int buffered;
    private long position;

    PartWriter(Path path) throws IOException {
        file = FileChannel.open(path, CREATE_NEW, WRITE);
    }

    long position() {
        return position;
    }

    void write(MemorySegment bytes) throws IOException {
        for (long done = 0; done < bytes.byteSize(); ) {
            int count = (int) Math.min(bytes.byteSize() - done, BUFFER_BYTES - buffered);
            MemorySegment.copy(bytes, JAVA_BYTE, done, buffer, buffered, count);
            done += count;
            buffered += count;
            position += count;
            if (buffered == BUFFER_BYTES) {
                drain();
            }
        }
    }

    /** Writes values in chunks that can be read one at a time: an int of values, an int of bytes, and those bytes. */
    <T> void writeAll(Iterable<T> values, BiConsumer<T, Encoder> writer) throws IOException {
        Encoder chunk = new Encoder();
        int count = 0;
        for (T value : values) {
            writer.accept(value, chunk);
            count++;
            if (chunk.size() >= BUFFER_BYTES || count == BUFFER_BYTES) {
                writeChunk(count, chunk);
                count = 0;
            }
        }
        if (count > 0) {
            writeChunk(count, chunk);
        }
    }

    private void writeChunk(int count, Encoder chunk) throws IOException {
        Encoder header = new Encoder();
        header.writeInt(count);
        header.writeInt(chunk.size());
        write(header.segment());
        write(chunk.segment());
        chunk.clear();
    }

    /** Gives the checksum, once all bytes are on the disk. */
    int finish() throws IOException {
        drain();
        file.force(true);
        return (int) checksum.getValue();
    }

    private void drain() throws IOException {
        checksum.update(buffer, 0, buffered);
        ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, buffered);
        while (bytes.hasRemaining()) {
            file.write(bytes);
        }
        buffered = 0;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}

package dev.yonder.io;

import dev.yonder.data.Decoder;
import dev.yonder.error.CheckpointException;
import dev.yonder.io.Manifest.Part;
import dev.yonder.io.Manifest.Piece;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Reads the files that {@link PartWriter} wrote. */
final class PartReader {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int CHUNK_HEADER_BYTES = 2 * Integer.BYTES;

    private PartReader() {}

    /** Takes the bytes of a piece, which are valid during the call only. */
    interface PieceConsumer {
        void accept(MemorySegment bytes) throws IOException;
    }

    static void verify(Path file, Part part) throws IOException {
        checkLength(file, part);
        CRC32C checksum = new CRC32C();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                checksum.update(buffer, 0, count);
            }
        }
        if ((int) checksum.getValue() != part.checksum()) {
            throw new CheckpointException(file + " is damaged: its checksum is wrong", null);
        }
    }

    private static void checkLength(Path file, Part part) throws IOException {
        if (Files.notExists(file)) {
            throw new CheckpointException(file + " is missing, or a later save has replaced it", null);
        }
        long bytes = Files.size(file);
        if (bytes != part.bytes()) {
            throw new CheckpointException(
                    file + " is damaged: it has " + bytes + " bytes, and was saved with " + part.bytes(), null);
        }
    }

    static void read(Path file, Part part, Piece piece, PieceConsumer consumer) throws IOException {
        checkLength(file, part);
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(file)) {
            consumer.accept(channel.map(FileChannel.MapMode.READ_ONLY, piece.offset(), piece.bytes(), arena));
        }
    }

    /** Has the reader take each value of a piece's chunks in turn. */
    static void readAll(MemorySegment chunks, Consumer<Decoder> reader) {
        for (long at = 0; at < chunks.byteSize(); ) {
            Decoder header = new Decoder(chunks.asSlice(at, CHUNK_HEADER_BYTES));
            int count = header.readInt();
            int bytes = header.readInt();
            Decoder in = new Decoder(chunks.asSlice(at + CHUNK_HEADER_BYTES, bytes));
            for (int i = 0; i < count; i++) {
                reader.accept(in);
            }
            if (in.remaining() > 0) {
                throw new CheckpointException("the codec reads fewer bytes than were saved", null);
            }
            at += CHUNK_HEADER_BYTES + (long) bytes;
        }
    }
}

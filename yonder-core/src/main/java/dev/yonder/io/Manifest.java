package dev.yonder.io;

import dev.yonder.data.Codec;
import dev.yonder.data.Decoder;
import dev.yonder.data.Encoder;
import dev.yonder.error.CheckpointException;
import dev.yonder.error.CodecException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * What a checkpoint holds, and where. The records' components are the stored format, which docs/reference/checkpoints.md describes.
 *
 * <pre>
 * +------------+--------------+----------------------------------+----------------------------+
 * | "YonderCP" | int: version | this record, as its codec writes | int: CRC-32C of all before |
 * +------------+--------------+----------------------------------+----------------------------+
 * </pre>
 *
 * @param littleEndian the byte order of the arrays' elements
 * @param parts one for each rank that saved
 */
record Manifest(long generation, boolean littleEndian, List<Item> items, List<Part> parts) {
    static final int VERSION = 1;

    private static final long MAGIC = 0x5043_7265_646e_6f59L;
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

    /** @param type the kind of item, with its schema or its elements and shape */
    record Item(String name, String type) {}

    /** One rank's file, with one piece for each item. */
    record Part(long bytes, int checksum, List<Piece> pieces) {}

    /** The corners are those of an array's box, and are empty for other items. */
    record Piece(long offset, long bytes, List<Long> from, List<Long> to) {}

    byte[] encode() {
        Encoder out = new Encoder();
        out.writeLong(MAGIC);
        out.writeInt(VERSION);
        Codec.of(Manifest.class).write(this, out);
        out.writeInt(checksum(out.toByteArray(), out.size()));
        return out.toByteArray();
    }

    static Manifest decode(byte[] bytes, Path file) {
        Decoder in = new Decoder(bytes);
        if (bytes.length < HEADER_BYTES + Integer.BYTES || in.readLong() != MAGIC) {
            throw new CheckpointException(file + " is damaged, or is not a checkpoint's manifest", null);
        }
        int covered = bytes.length - Integer.BYTES;
        if (new Decoder(Arrays.copyOfRange(bytes, covered, bytes.length)).readInt() != checksum(bytes, covered)) {
            throw new CheckpointException(file + " is damaged: its checksum is wrong", null);
        }
        int version = in.readInt();
        if (version != VERSION) {
            throw new CheckpointException(
                    file + " has format version " + version + ", and this release reads version " + VERSION, null);
        }
        try {
            return Codec.of(Manifest.class).read(in);
        } catch (CodecException e) {
            throw new CheckpointException(file + " is damaged: " + e.getMessage(), e);
        }
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }
}

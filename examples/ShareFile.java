import static java.nio.channels.FileChannel.MapMode.READ_ONLY;

import dev.yonder.BufferMessage;
import dev.yonder.Job;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Maps a file of any size on rank 0, broadcasts it, and prints its SHA-256 on every rank.
 *
 * <pre>./yonder run -n 4 examples/ShareFile.java FILE</pre>
 */
final class ShareFile {
    /** A ByteBuffer ends short of 2 GiB, so a file is digested in steps. */
    private static final long STEP_BYTES = 1 << 30;

    void main(String[] arguments) {
        Job.run(job -> {
            try (BufferMessage share =
                    BufferMessage.register(job, "share", (_, _, buffers) -> report(job, buffers.getFirst()))) {
                if (job.rank() == 0) {
                    send(job, share, chosenFile(job, arguments));
                }
                job.quiesce();
            }
        });
    }

    private static Path chosenFile(Job job, String[] arguments) {
        if (arguments.length != 1) {
            job.abort(2, "usage: ShareFile.java FILE");
        }
        Path path = Path.of(arguments[0]);
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            job.abort(2, path + " is not a readable file");
        }
        return path;
    }

    private static void send(Job job, BufferMessage share, Path path) throws IOException, NoSuchAlgorithmException {
        try (FileChannel file = FileChannel.open(path);
                Arena arena = Arena.ofShared()) {
            MemorySegment contents = file.map(READ_ONLY, 0, file.size(), arena);
            share.broadcast(MemorySegment.NULL, contents);
            report(job, contents);
        }
    }

    private static void report(Job job, MemorySegment contents) throws NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        for (long offset = 0; offset < contents.byteSize(); offset += STEP_BYTES) {
            long bytes = Math.min(STEP_BYTES, contents.byteSize() - offset);
            digest.update(contents.asSlice(offset, bytes).asByteBuffer());
        }
        IO.println("rank " + job.rank() + ": " + HexFormat.of().formatHex(digest.digest()));
    }
}

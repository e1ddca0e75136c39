package dev.yonder.internal.observe.status;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.yonder.internal.platform.NamelessFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/**
 * The nameless file through which {@code yonder status} asks a process what its ranks do. Any process of the same user
 * may change the question field, and the owner then writes a new answer. The heading can be read even while the owner
 * is stopped.
 *
 * <pre>
 * byte 0   magic      8   version    12  job's size   16  first rank   20  ranks here
 *      24  start, in milliseconds since 1970          32  job's number, or 0
 *      40  question
 *      48  serial number of the answer                56  its length   60  its CRC-32   64  the ranks' statuses
 * </pre>
 */
public final class StatusFile implements AutoCloseable {
    static final int VERSION = 2;
    static final String LABEL = "yonder-status";

    private static final long MAGIC = 0x594f_4e44_4552_5354L;
    private static final int JOB = 32;
    private static final int QUESTION = 40;
    private static final int ANSWER = 48;
    private static final int VIEWS = 64;

    private final FileChannel file;

    /**
     * In the owning process, the last question that it answered. In an asking process, the serial number of the answer
     * before it asked.
     */
    private long seen;

    private StatusFile(FileChannel file) {
        this.file = file;
    }

    /** Creates this process's file. An interrupt of a thread that is using it closes it. */
    public static StatusFile create() throws IOException {
        return new StatusFile(NamelessFile.create(LABEL));
    }

    /**
     * Opens another process's file. The descriptor may have been reused, so {@link #heading} must be checked before
     * {@link #ask} writes to it.
     */
    static StatusFile open(Path descriptor) throws IOException {
        return new StatusFile(FileChannel.open(descriptor, READ, WRITE));
    }

    public void publish(Heading heading) throws IOException {
        write(
                0,
                ByteBuffer.allocate(QUESTION)
                        .putLong(MAGIC)
                        .putInt(VERSION)
                        .putInt(heading.size)
                        .putInt(heading.firstRank)
                        .putInt(heading.ranks)
                        .putLong(heading.startMillis)
                        .putLong(JOB, heading.job));
    }

    /** Whether another release wrote this file, so that its other fields cannot be read. */
    boolean isOfOtherVersion() throws IOException {
        ByteBuffer bytes = read(0, QUESTION);
        return bytes.getLong() == MAGIC && bytes.getInt() != VERSION;
    }

    /** Returns empty if this is not a status file, or its heading has not been written yet. */
    Optional<Heading> heading() throws IOException {
        ByteBuffer bytes = read(0, QUESTION);
        return bytes.getLong() == MAGIC && bytes.getInt() == VERSION
                ? Optional.of(
                        new Heading(bytes.getInt(), bytes.getInt(), bytes.getInt(), bytes.getLong(), bytes.getLong()))
                : Optional.empty();
    }

    void ask() throws IOException {
        seen = read(ANSWER, Long.BYTES).getLong();
        write(
                QUESTION,
                ByteBuffer.allocate(Long.BYTES)
                        .putLong(ThreadLocalRandom.current().nextLong()));
    }

    /** If the supplier throws, the question stays open. */
    public void answerIfAsked(Supplier<List<RankStatus>> views) throws IOException {
        ByteBuffer words = read(QUESTION, 2 * Long.BYTES);
        long question = words.getLong();
        if (question != seen) {
            byte[] answer = encode(views.get());
            seen = question;
            write(
                    ANSWER,
                    ByteBuffer.allocate(VIEWS - ANSWER + answer.length)
                            .putLong(words.getLong() + 1)
                            .putInt(answer.length)
                            .putInt(checksum(answer))
                            .put(answer));
        }
    }

    /** Returns the answer, once one that is newer than the question has been written completely. */
    Optional<List<RankStatus>> answer() throws IOException {
        ByteBuffer head = read(ANSWER, VIEWS - ANSWER);
        if (head.getLong() == seen) {
            return Optional.empty();
        }
        byte[] answer = read(VIEWS, Math.clamp(head.getInt(), 0, Math.clamp(file.size(), 0, Integer.MAX_VALUE)))
                .array();
        if (answer.length == 0 || head.getInt() != checksum(answer)) {
            return Optional.empty();
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(answer));
        return Optional.of(RankStatus.readList(in, () -> RankStatus.read(in)));
    }

    private static byte[] encode(List<RankStatus> views) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(views.size());
        for (RankStatus view : views) {
            view.write(out);
        }
        return bytes.toByteArray();
    }

    private static int checksum(byte[] bytes) {
        CRC32 sum = new CRC32();
        sum.update(bytes);
        return (int) sum.getValue();
    }

    /** What lies beyond the end reads as zeros. */
    private ByteBuffer read(long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        for (int count = 0; count >= 0 && bytes.hasRemaining(); ) {
            count = file.read(bytes, position + bytes.position());
        }
        return bytes.clear();
    }

    private void write(long position, ByteBuffer whole) throws IOException {
        for (whole.clear(); whole.hasRemaining(); ) {
            file.write(whole, position + whole.position());
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            // Linux frees the descriptor whatever it reports, and nothing in the file is to be kept.
        }
    }

    /**
     * Which ranks of which job a process holds.
     *
     * @param job 0 until the ranks have met, and for a job that is all in one process
     */
    public record Heading(int size, int firstRank, int ranks, long startMillis, long job) {}
}

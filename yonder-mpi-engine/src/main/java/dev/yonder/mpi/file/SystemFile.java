package dev.yonder.mpi.file;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A file of the operating system. An interrupt would close a {@code FileChannel} for all threads, so this uses an asynchronous
 * channel, whose work runs on the calling thread.
 */
final class SystemFile implements Disk {
    /** The JVM refuses a file lock that overlaps one of its own, so its threads take turns. */
    private static final Object LOCK_TURN = new Object();

    private final Path path;
    private final AsynchronousFileChannel channel;
    private final boolean readable;
    private final boolean locksRanges;

    private interface Step<T> {
        T run() throws IOException;
    }

    private SystemFile(Path path, boolean locksRanges, Set<OpenOption> options) throws IOException {
        this.path = path;
        this.locksRanges = locksRanges;
        readable = options.contains(READ);
        channel = AsynchronousFileChannel.open(path, options, new CallingThread());
    }

    /**
     * Opens a file. One that is only to be written is opened for reading too where that is allowed, as preallocation needs it.
     *
     * @param locksRanges whether each read and write holds a lock of the file system on its bytes
     */
    static SystemFile open(Path path, Mode mode, boolean locksRanges, OpenOption... creation) throws IOException {
        if (Files.isDirectory(path)) {
            throw new Misuse(ErrorClass.BAD_FILE, "cannot open " + path + ": it is a directory");
        }
        Set<OpenOption> options = new HashSet<>(List.of(creation));
        options.addAll(mode.writes() ? List.of(READ, WRITE) : List.of(READ));
        try {
            return new SystemFile(path, locksRanges, options);
        } catch (AccessDeniedException e) {
            if (mode.reads()) {
                throw e;
            }
            options.remove(READ);
            return new SystemFile(path, locksRanges, options);
        }
    }

    @Override
    public long read(long offset, MemorySegment into) {
        return access("read", offset, into.byteSize(), true, () -> {
            ByteBuffer buffer = into.asByteBuffer();
            boolean more = true;
            while (more && buffer.hasRemaining()) {
                more = resultOf(channel.read(buffer, offset + buffer.position())) >= 0;
            }
            return buffer.position();
        });
    }

    @Override
    public void write(long offset, MemorySegment from) {
        access("write", offset, from.byteSize(), false, () -> {
            ByteBuffer buffer = from.asByteBuffer();
            while (buffer.hasRemaining()) {
                resultOf(channel.write(buffer, offset + buffer.position()));
            }
            return buffer.position();
        });
    }

    private int access(String verb, long offset, long bytes, boolean reads, Step<Integer> step) {
        try {
            if (!locksRanges) {
                return step.run();
            }
            synchronized (LOCK_TURN) {
                try (FileLock _ = resultOf(channel.lock(offset, bytes, reads))) {
                    return step.run();
                }
            }
        } catch (IOException e) {
            String purpose = verb + " " + bytes + " bytes at offset " + offset + " of";
            throw reads ? IoErrors.of(purpose, path, e) : IoErrors.ofWrite(purpose, path, bytes, e);
        }
    }

    private static <T> T resultOf(Future<T> done) throws IOException {
        if (done.state() == Future.State.FAILED) {
            throw done.exceptionNow() instanceof IOException cause ? cause : new IOException(done.exceptionNow());
        }
        return done.resultNow();
    }

    private <T> T attempt(String purpose, Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw IoErrors.of(purpose, path, e);
        }
    }

    @Override
    public long size() {
        return attempt("measure", channel::size);
    }

    @Override
    public void truncate(long size) {
        attempt("truncate", () -> channel.truncate(size));
    }

    @Override
    public void force() {
        attempt("sync", () -> {
            channel.force(true);
            return channel;
        });
    }

    @Override
    public boolean isReadable() {
        return readable;
    }

    @Override
    public void close() {
        attempt("close", () -> {
            channel.close();
            return channel;
        });
    }

    /** This is safe since the channel is given no completion handlers, which could recurse. */
    private static final class CallingThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable work) {
            work.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}

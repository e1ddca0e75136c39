package dev.yonder.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.message.Traces;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Ends a launched job over a failure of this rank, which may be that its heap is full and stays so. */
final class LastWords {
    private static final int FAILED = 1;

    /** G1 can only use memory again that frees a whole region, which is up to 1/1,024 of the heap and 32 MiB. */
    private static final long RESERVE_BYTES = Math.clamp(Runtime.getRuntime().maxMemory() / 1024, 1L << 20, 32L << 20);

    private final Bootstrap bootstrap;
    private final Runtime runtime = Runtime.getRuntime();
    private final FileOutputStream standardError = new FileOutputStream(FileDescriptor.err);
    private final AtomicReference<byte @Nullable []> reserve = new AtomicReference<>(new byte[(int) RESERVE_BYTES]);
    private final byte[] lastResort;

    @SuppressWarnings("UnnecessaryStringBuilder") // Linking a concatenation would lengthen every start.
    LastWords(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
        this.lastResort = new StringBuilder("yonder: rank ")
                .append(bootstrap.rank())
                .append(" has failed with its heap too full to show where (OutOfMemoryError); see -Xmx\n")
                .toString()
                .getBytes(UTF_8);
    }

    /**
     * Does not return.
     *
     * @param rank one that can wait for its turn to speak, if there is one
     */
    void abort(Throwable failure, @Nullable Rank rank) {
        reserve.set(null);
        try {
            if (rank != null) {
                rank.awaitTurnToAbort();
            }
            bootstrap.abort(FAILED, Traces.of(failure));
        } catch (OutOfMemoryError stillFull) {
            // Another thread took the reserve, or the serial collector filled it from its survivor space.
            sayLastResort();
        } catch (RuntimeException | LinkageError unableToAbort) {
            System.err.println(Traces.of(failure) + System.lineSeparator() + Traces.of(unableToAbort));
        } finally {
            // A rank that lived on would keep its peers waiting for ever.
            runtime.halt(FAILED);
        }
    }

    private void sayLastResort() {
        try {
            standardError.write(lastResort);
        } catch (IOException nobodyListens) {
            // The exit status still tells.
        }
    }
}

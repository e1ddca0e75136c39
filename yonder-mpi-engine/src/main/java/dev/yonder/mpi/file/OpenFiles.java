package dev.yonder.mpi.file;

import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Session;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The files that the process has open. Finalizing closes them, which completes their writes and deletes the temporary ones. */
public final class OpenFiles {
    private static final Set<ParallelFile> FILES = ConcurrentHashMap.newKeySet();
    private static final Set<Integer> LOST_DATA = Set.of(ErrorClass.IO, ErrorClass.NO_SPACE, ErrorClass.QUOTA);

    static {
        Session.current().beforeEnd(OpenFiles::closeAll);
    }

    private OpenFiles() {}

    public static void add(ParallelFile file) {
        FILES.add(file);
    }

    /** Closes a file. Collective. */
    public static void close(ParallelFile file) {
        Task closing = file.close(true);
        closing.whenOver(() -> FILES.remove(file));
        closing.await();
    }

    /** All start before any is awaited, so the ranks need not agree on an order. */
    private static void closeAll() {
        List<Task> closings = FILES.stream().map(file -> file.close(false)).toList();
        Misuse loss = null;
        for (Task closing : closings) {
            try {
                closing.await();
            } catch (RuntimeException e) {
                // The program has not asked to close the file, so only lost data is its concern.
                Misuse failure = Misuse.of(e);
                loss = loss == null && LOST_DATA.contains(failure.errorClass()) ? failure : loss;
            }
        }
        if (loss != null) {
            throw loss;
        }
    }
}

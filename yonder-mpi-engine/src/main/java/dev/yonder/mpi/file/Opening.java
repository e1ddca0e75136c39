package dev.yonder.mpi.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.yonder.Team;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One rank's part in opening a file. Rank 0 goes first, since only one rank can create it. */
final class Opening {
    /** Linux gives the major number 0 to file systems that have no block device. */
    private static final long MAJOR_DEVICE_BITS = 0xFFFF_F000_000F_FF00L;

    private final Team team;
    private final String name;
    private final Mode mode;
    private final Deque<Runnable> undoing = new ArrayDeque<>();
    private @Nullable Disk disk;

    Opening(Team team, String name, Mode mode) {
        this.team = team;
        this.name = name;
        this.mode = mode;
    }

    private static Path pathOf(String name) {
        try {
            return Path.of(Checks.present(name, ErrorClass.BAD_FILE, "the file's name is null"));
        } catch (InvalidPathException e) {
            throw new Misuse(ErrorClass.BAD_FILE, "there can be no such file: " + e.getMessage(), e);
        }
    }

    /** Removes a file. Unlike {@link Files#delete}, it spares an empty directory. */
    static void delete(String name, boolean mustExist) {
        Path path = pathOf(name);
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new Misuse(ErrorClass.BAD_FILE, "cannot delete " + path + ": it is a directory");
        }
        try {
            if (mustExist) {
                Files.delete(path);
            } else {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw IoErrors.of("delete", path, e);
        }
    }

    /** Opens the file on all ranks, or throws on all. */
    Disk run(Collective call) {
        call.attempt(mode::requireValid);
        call.once(this::open);
        if (team.rank() > 0) {
            call.attempt(this::open);
        }
        call.confirm();
        return Objects.requireNonNull(disk);
    }

    private void open() {
        Path path = pathOf(name);
        try {
            boolean locks = needsLocks(path);
            boolean creates = team.rank() == 0 && mode.has(Mode.CREATE);
            disk = closedOnFailure(creates ? create(path, locks) : SystemFile.open(path, mode, locks), Disk::close);
        } catch (IOException e) {
            throw IoErrors.of("open", path, e);
        }
    }

    private Disk create(Path path, boolean locks) throws IOException {
        try {
            Disk fresh = SystemFile.open(path, mode, locks, CREATE_NEW);
            undoing.push(() -> delete(name, false));
            return fresh;
        } catch (FileAlreadyExistsException e) {
            if (mode.has(Mode.EXCLUSIVE)) {
                throw e;
            }
            return SystemFile.open(path, mode, locks, CREATE);
        }
    }

    /** Each host of an NFS file caches whole pages. Without a lock it may read a stale one, or write one back over other hosts' bytes. */
    private static boolean needsLocks(Path path) {
        Path folder = path.toAbsolutePath().getParent();
        try {
            Path known = Files.exists(path) || folder == null ? path : folder;
            // Finding the type reads the whole mount table. NFS has no block device, so most files need not.
            return ((long) Files.getAttribute(known, "unix:dev") & MAJOR_DEVICE_BITS) == 0
                    && Files.getFileStore(known).type().startsWith("nfs");
        } catch (IOException e) {
            // The opening reports a path that is wrong. A file system that the mount table lacks is no NFS.
            return false;
        }
    }

    <T> T closedOnFailure(T resource, Consumer<T> close) {
        undoing.push(() -> close.accept(resource));
        return resource;
    }

    /** Leaves nothing of an opening that has failed on some rank. */
    void undo(Throwable cause) {
        for (Runnable step : undoing) {
            try {
                step.run();
            } catch (RuntimeException e) {
                cause.addSuppressed(e);
            }
        }
    }
}

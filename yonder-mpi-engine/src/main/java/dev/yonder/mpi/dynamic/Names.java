package dev.yonder.mpi.dynamic;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Host;
import dev.yonder.mpi.process.Session;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * The names under which ports are published. Each is a file in the user's cache folder, which only that user can read, with the
 * publisher's process on its first line and the port after it. A name ends with its publisher: one whose process has died is
 * ignored, and removed by the next publisher on that host.
 *
 * <p>A name has a scope, so that two runs of one program do not find each other's ports. A job shares its scope with the
 * processes that it spawns.
 */
public final class Names {
    private static final Set<Path> PUBLISHED = ConcurrentHashMap.newKeySet();
    private static final AtomicBoolean WITHDRAWS_AT_END = new AtomicBoolean();
    private static final String EVERY_JOB = "";
    /** The index of {@code starttime} among the fields after a process's name. */
    private static final int START_FIELD = 19;

    private Names() {}

    static String scope() {
        String chosen = new Settings(Map.of()).text(Setting.MPI_NAMES);
        return chosen.isEmpty() ? "job " + Session.current().world().id() : chosen;
    }

    private static String scopeOf(Map<String, String> hints) {
        return Boolean.parseBoolean(hints.get("ompi_global_scope")) ? EVERY_JOB : scope();
    }

    private static Path folder() {
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return (cache.isEmpty() ? Path.of(home, ".cache") : Path.of(cache))
                .resolve("yonder")
                .resolve("mpi-names");
    }

    private static Path fileOf(String scope, String service) {
        return folder().resolve(
                        UUID.nameUUIDFromBytes((scope + "\0" + service).getBytes(StandardCharsets.UTF_8)) + ".port");
    }

    /** A process's number is given out again, so its start, in the kernel's ticks, is part of what names it. */
    private static String describe(long process) {
        String start;
        try {
            String status = Files.readString(Path.of("/proc/" + process + "/stat"));
            start = status.substring(status.lastIndexOf(')') + 2).split(" ", -1)[START_FIELD];
        } catch (IOException e) {
            start = ProcessHandle.of(process).isPresent() ? "unknown" : "never";
        }
        return process + " " + start + " " + Host.name();
    }

    /** Gives the port in a file, unless the file is gone or its publisher is known to be. */
    private static Optional<String> read(Path file) throws IOException {
        try {
            String[] lines = Files.readString(file).split("\n", 2);
            String[] publisher = lines[0].split(" ", 3);
            boolean lives = lines.length == 2
                    && publisher.length == 3
                    && (!publisher[2].equals(Host.name())
                            || describe(Long.parseLong(publisher[0])).equals(lines[0]));
            return lives ? Optional.of(lines[1]) : Optional.empty();
        } catch (NoSuchFileException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    public static synchronized void publish(String service, Map<String, String> hints, String port) {
        Path file = fileOf(scopeOf(hints), service);
        if (!WITHDRAWS_AT_END.getAndSet(true)) {
            Session.current().afterEnd(() -> PUBLISHED.forEach(Names::remove));
        }
        try {
            Files.createDirectories(
                    folder(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            // The lock keeps one publisher from sweeping away a name that another has just taken over.
            try (FileChannel lock = FileChannel.open(folder().resolve("lock"), CREATE, WRITE);
                    var _ = lock.lock()) {
                sweep();
                Checks.require(
                        !Files.exists(file), ErrorClass.SERVICE, "the name '" + service + "' is published already");
                Path draft = Files.writeString(
                        folder().resolve("draft"),
                        describe(ProcessHandle.current().pid()) + "\n" + port);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
            PUBLISHED.add(file);
        } catch (IOException e) {
            throw new Misuse(ErrorClass.SERVICE, "cannot publish '" + service + "' in " + folder() + ": " + e, e);
        }
    }

    private static void sweep() throws IOException {
        try (var files = Files.newDirectoryStream(folder(), "*.port")) {
            for (Path file : files) {
                if (read(file).isEmpty()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    public static void unpublish(String service) {
        List<Path> files = Stream.of(scope(), EVERY_JOB)
                .map(scope -> fileOf(scope, service))
                .filter(PUBLISHED::contains)
                .toList();
        Checks.require(
                !files.isEmpty(), ErrorClass.SERVICE, "this process has not published the name '" + service + "'");
        files.forEach(Names::remove);
    }

    private static void remove(Path file) {
        try {
            Files.deleteIfExists(file);
            PUBLISHED.remove(file);
        } catch (IOException e) {
            throw new Misuse(ErrorClass.SERVICE, "cannot remove " + file + ": " + e, e);
        }
    }

    public static String lookUp(String service) {
        try {
            Optional<String> own = read(fileOf(scope(), service));
            return Checks.present(
                    (own.isPresent() ? own : read(fileOf(EVERY_JOB, service))).orElse(null),
                    ErrorClass.NAME,
                    "nobody has published the name '" + service + "'; jobs share names if they have the same "
                            + Setting.MPI_NAMES.key());
        } catch (IOException e) {
            throw new Misuse(ErrorClass.NAME, "cannot look up '" + service + "' in " + folder() + ": " + e, e);
        }
    }
}

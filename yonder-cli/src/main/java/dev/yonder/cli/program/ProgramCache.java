package dev.yonder.cli.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/** Files named by a hash of what they were made from. Launchers share them, and any may be deleted between jobs. */
record ProgramCache(Path folder) {
    private static final String UNFINISHED = ".part";
    private static final Duration KEEP = Duration.ofDays(30);
    private static final Duration KEEP_UNFINISHED = Duration.ofMinutes(10);

    static ProgramCache ofUser() {
        String chosen = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        Path caches = chosen.isEmpty() ? Path.of(home, ".cache") : Path.of(chosen);
        return new ProgramCache(caches.toAbsolutePath().resolve("yonder").resolve("programs"));
    }

    Path file(List<String> ingredients, String ending) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (String ingredient : ingredients) {
                digest.update((ingredient.length() + ":" + ingredient).getBytes(UTF_8));
            }
            return folder.resolve(HexFormat.of().formatHex(digest.digest(), 0, 16) + ending);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether the file is there. If so, it is kept for another month. */
    boolean use(Path file) {
        return file.toFile().setLastModified(System.currentTimeMillis()) || Files.exists(file);
    }

    /** Other launchers see the whole file or none. */
    void write(Path file, byte[] content) {
        try {
            Path unfinished = Files.createTempFile(Files.createDirectories(folder), "", UNFINISHED);
            Files.move(Files.write(unfinished, content), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot write to " + folder + "; set XDG_CACHE_HOME to a writable folder (" + e + ")", e);
        }
    }

    void prune() {
        for (Path path : ClassPath.filesIn(folder, "")) {
            File file = path.toFile();
            Duration keep = file.getName().endsWith(UNFINISHED) ? KEEP_UNFINISHED : KEEP;
            if (System.currentTimeMillis() - file.lastModified() > keep.toMillis()) {
                // Another launcher may have been quicker.
                var _ = file.delete();
            }
        }
    }
}

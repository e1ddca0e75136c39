package dev.yonder.internal.platform;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads what /proc and /sys tell. An entry that is missing or unreadable, as many are on some hosts, reads as "". */
final class KernelFiles {
    private KernelFiles() {}

    static String text(Path file) {
        // A channel would close itself if the caller's interrupt status is set, so this uses a stream.
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            return "";
        }
    }

    /** The first line with this start. The kernel need not make up the rest of a long file. */
    static String firstLine(Path file, String start) {
        try (BufferedReader in = new BufferedReader(new FileReader(file.toFile(), StandardCharsets.UTF_8))) {
            String line = in.readLine();
            while (line != null && !line.startsWith(start)) {
                line = in.readLine();
            }
            return line == null ? "" : line;
        } catch (IOException e) {
            return "";
        }
    }

    static String target(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException e) {
            return "";
        }
    }

    /** Identifies this boot of this machine. All its containers see the same text. */
    static String bootId() {
        return text(Path.of("/proc/sys/kernel/random/boot_id"));
    }
}

package dev.yonder.internal.platform;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A file that is in no folder and ends with its last descriptor. Other processes reach it through the holder's entry in
 * /proc, which Linux opens to the same user only.
 */
public final class NamelessFile {
    private static final Path OWN_DESCRIPTORS = Path.of("/proc/self/fd");

    private NamelessFile() {}

    public static boolean isSupported() {
        return Files.isDirectory(OWN_DESCRIPTORS);
    }

    /** Makes an empty file, which {@link #heldBy} finds by its label. It needs no native access. */
    public static FileChannel create(String label) throws IOException {
        String name = label + "." + Long.toHexString(ThreadLocalRandom.current().nextLong());
        if (!NamelessFile.class.getModule().isNativeAccessEnabled()
                || Linux.whyUnavailable().isPresent()) {
            // On Linux the JDK unlinks such a file as soon as it is open.
            return FileChannel.open(
                    Path.of(System.getProperty("java.io.tmpdir"), name),
                    Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        long descriptor = MemoryFile.newDescriptor(name);
        try {
            return FileChannel.open(OWN_DESCRIPTORS.resolve(Long.toString(descriptor)), READ, WRITE);
        } finally {
            SystemCall.CLOSE.require(descriptor);
        }
    }

    /** Whether a descriptor in /proc leads to a file with this label. */
    public static boolean isLabelled(Path descriptor, String label) {
        String target = KernelFiles.target(descriptor);
        return target.endsWith(" (deleted)") && target.contains(label + ".");
    }

    /** The paths of a process's files with this label. There are none if it has ended or is another user's. */
    public static List<Path> heldBy(long process, String label) {
        Path folder = Path.of("/proc", Long.toString(process), "fd");
        List<Path> held = new ArrayList<>();
        try {
            // Even root skips other users' processes, since it would be writing to a file that the other user has
            // chosen.
            if (!Files.getOwner(folder).equals(Files.getOwner(OWN_DESCRIPTORS))) {
                return List.of();
            }
            try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(folder)) {
                for (Path descriptor : descriptors) {
                    if (isLabelled(descriptor, label)) {
                        held.add(descriptor);
                    }
                }
            }
            return held;
        } catch (IOException | DirectoryIteratorException endedOrHidden) {
            return List.of();
        }
    }
}

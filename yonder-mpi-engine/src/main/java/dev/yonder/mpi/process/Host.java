package dev.yonder.mpi.process;

import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This machine, as programs ask about it. */
public final class Host {
    private static final Path KERNEL_NAME = Path.of("/proc/sys/kernel/hostname");

    private Host() {}

    /** Asks the kernel, since the JDK gives a name only if that resolves. */
    public static String name() {
        try {
            return Files.isReadable(KERNEL_NAME)
                    ? Files.readString(KERNEL_NAME).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            // The message is the name, a colon and the resolver's reason.
            return String.valueOf(e.getMessage()).split(":", 2)[0];
        } catch (IOException e) {
            throw new Misuse(ErrorClass.OTHER, "cannot find this host's name: " + e.getMessage(), e);
        }
    }
}

package dev.yonder.internal.platform;

import dev.yonder.error.YonderException;
import java.nio.file.Path;
import java.util.Optional;

/** This process, as Linux sees it. */
public final class Linux {
    private Linux() {}

    /** Returns why this package's downcalls cannot be used here, or empty if they can. Call this before any of them. */
    public static Optional<String> whyUnavailable() {
        if (!isKnownPlatform()) {
            return Optional.of("it needs Linux on x86-64 or aarch64, and this is " + System.getProperty("os.name")
                    + " on " + System.getProperty("os.arch"));
        }
        try {
            if (!KernelFiles.target(Path.of("/proc/self")).equals(Long.toString(processId()))) {
                return Optional.of("/proc is not mounted for this process's pid namespace");
            }
            SystemCall.CLOSE.require(MemoryFile.newDescriptor("yonder-probe"));
            return Optional.empty();
        } catch (YonderException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        } catch (LinkageError e) {
            Module module = Linux.class.getModule();
            return Optional.of("the JVM refuses native access; start it with --enable-native-access="
                    + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        }
    }

    /** Whether this package knows the system's numbers and layouts. */
    static boolean isKnownPlatform() {
        String processor = System.getProperty("os.arch");
        return System.getProperty("os.name").equals("Linux")
                && (processor.equals("amd64") || processor.equals("aarch64"));
    }

    /** A name that two processes share only if each can open the other's descriptors through /proc. */
    public static String sharingDomain() {
        return String.join(
                "/",
                KernelFiles.bootId(),
                KernelFiles.target(Path.of("/proc/self/ns/pid")),
                KernelFiles.target(Path.of("/proc/self/ns/user")),
                Long.toString(SystemCall.GETEUID.require()));
    }

    /** The machine's own name, which needs no name server. It is empty where the kernel does not tell. */
    public static String hostName() {
        return KernelFiles.text(Path.of("/proc/sys/kernel/hostname"));
    }

    static long processId() {
        return SystemCall.GETPID.require();
    }

    /** Names the processes that share a loopback interface. It is empty where that cannot be told, and makes no downcall. */
    public static String loopbackDomain() {
        String namespace = KernelFiles.target(Path.of("/proc/self/ns/net"));
        return namespace.isEmpty() ? "" : KernelFiles.bootId() + "/" + namespace;
    }
}

package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the memory of another process with {@code process_vm_readv}. Each call also reads a mark that only the intended
 * process holds, so a process that has taken over its id is never mistaken for it.
 */
public record ProcessMemory(long process, long markAddress, long mark) {
    private static final String LAUNCHER_VARIABLE = "YONDER_LAUNCHER_PID";
    private static final int PR_SET_PTRACER = 0x59616d61;
    private static final int CAP_SYS_PTRACE = 19;
    /** Linux moves just under 2 GiB in a call. */
    private static final long STEP_BYTES = 1L << 30;

    /** Lets the launcher's descendants, which the other ranks are, read this process under Yama's ptrace_scope=1. */
    public static void admitOtherRanks() {
        long ancestor = commonAncestor(System.getenv(LAUNCHER_VARIABLE), SystemCall.GETPPID.require());
        if (ancestor != 0) {
            // This fails where there is no Yama, and then it is not needed.
            SystemCall.PRCTL.callUnchecked(PR_SET_PTRACER, ancestor, 0, 0);
        }
    }

    /** The process whose descendants may read this one, or 0 for none. */
    static long commonAncestor(@Nullable String launcher, long parent) {
        if (launcher == null) {
            // Process 1 adopts orphans and is everyone's ancestor, so naming it would let every process read this one.
            return parent == 1 ? 0 : parent;
        }
        if (!launcher.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(LAUNCHER_VARIABLE + " is '" + launcher + "', but must be a process id");
        }
        return Long.parseLong(launcher);
    }

    /** Says why the ranks of this host will not be able to read each other. */
    public static Optional<String> whyDenied() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mark = arena.allocateFrom(JAVA_LONG, 1);
            long result = new ProcessMemory(Linux.processId(), mark.address(), 1).readOnce(0, MemorySegment.NULL);
            if (result < 0) {
                return Optional.of(SystemCall.PROCESS_VM_READV.describeFailure(result)
                        + "; a container's seccomp profile may forbid it");
            }
        }
        String scope = KernelFiles.text(Path.of("/proc/sys/kernel/yama/ptrace_scope"));
        boolean denied = scope.equals("3") || (scope.equals("2") && !mayTraceAnyProcess());
        return denied
                ? Optional.of("kernel.yama.ptrace_scope is " + scope + ", and only 0 and 1 allow it")
                : Optional.empty();
    }

    /** Tests with a real call whether the process can be read. */
    public boolean isReadable() {
        return readOnce(0, MemorySegment.NULL) == 0;
    }

    /** Fills native memory, and says whether all of it could be read. */
    public boolean read(long address, MemorySegment into) {
        if (!into.isNative() || into.isReadOnly()) {
            throw new IllegalArgumentException("another process can be read only into writable native memory");
        }
        long done = 0;
        while (done < into.byteSize()) {
            long bytes = readOnce(address + done, into.asSlice(done, Math.min(STEP_BYTES, into.byteSize() - done)));
            if (bytes <= 0) {
                return false;
            }
            done += bytes;
        }
        return true;
    }

    /** Returns the number of bytes read, not counting the mark, or a negative number on failure. */
    private long readOnce(long address, MemorySegment into) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment seen = arena.allocate(JAVA_LONG);
            MemorySegment local =
                    arena.allocateFrom(JAVA_LONG, seen.address(), Long.BYTES, into.address(), into.byteSize());
            MemorySegment remote = arena.allocateFrom(JAVA_LONG, markAddress, Long.BYTES, address, into.byteSize());
            long result =
                    SystemCall.PROCESS_VM_READV.callHolding(into, process, local.address(), 2, remote.address(), 2, 0);
            if (result < 0) {
                return result;
            }
            return seen.get(JAVA_LONG, 0) == mark ? result - Long.BYTES : -1;
        }
    }

    private static boolean mayTraceAnyProcess() {
        return KernelFiles.text(Path.of("/proc/self/status"))
                .lines()
                .filter(line -> line.startsWith("CapEff:"))
                .map(line -> Long.parseUnsignedLong(
                        line.substring("CapEff:".length()).strip(), 16))
                .anyMatch(capabilities -> (capabilities >>> CAP_SYS_PTRACE & 1) != 0);
    }
}

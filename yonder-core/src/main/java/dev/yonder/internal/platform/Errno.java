package dev.yonder.internal.platform;

/** Linux's error numbers, which are the same on x86-64 and aarch64. */
final class Errno {
    static final int INTERRUPTED = 4;
    static final int WOULD_WAIT = 11;
    static final int NO_MEMORY = 12;
    static final int NO_DESCRIPTOR_IN_SYSTEM = 23;
    static final int NO_DESCRIPTOR = 24;
    static final int NO_SPACE = 28;

    private Errno() {}

    static String describe(long number) {
        return switch ((int) number) {
            case 1 -> "EPERM (not permitted)";
            case 2 -> "ENOENT (no such file)";
            case NO_MEMORY -> "ENOMEM (out of memory, or of mappings: see vm.max_map_count)";
            case 13 -> "EACCES (permission denied)";
            case NO_DESCRIPTOR_IN_SYSTEM -> "ENFILE (too many open files on this host: see fs.file-max)";
            case NO_DESCRIPTOR -> "EMFILE (too many open files: see ulimit -n)";
            case 27 -> "EFBIG (file too large: see ulimit -f)";
            case NO_SPACE -> "ENOSPC (no space left)";
            case 32 -> "EPIPE (the other end is closed)";
            case 38 -> "ENOSYS (not offered by this kernel or sandbox)";
            case 104 -> "ECONNRESET (the other end has reset the connection)";
            case 110 -> "ETIMEDOUT (the other host does not answer)";
            default -> "error number " + number;
        };
    }
}

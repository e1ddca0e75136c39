package dev.yonder.internal.observe.status;

import java.util.List;

/**
 * Where a thread left the user's code.
 *
 * @param call the method of Yonder or the JDK that it called there, or empty
 * @param line as in a stack trace, or empty if no frame is the user's
 */
public record CallSite(String call, String line) {
    private static final List<String> LIBRARY_PACKAGES = List.of(
            "dev.yonder",
            "dev.yonder.array",
            "dev.yonder.collection",
            "dev.yonder.cuda",
            "dev.yonder.data",
            "dev.yonder.error",
            "dev.yonder.grid",
            "dev.yonder.io",
            "dev.yonder.ofi",
            "dev.yonder.ucx",
            "mpi");
    private static final List<String> LIBRARY_TREES =
            List.of("dev.yonder.internal.", "dev.yonder.mpi.", "dev.yonder.mpj.", "java.", "jdk.", "sun.");

    public static CallSite of(StackTraceElement[] stack) {
        String call = "";
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (type.contains("$$Lambda")) {
                continue;
            }
            if (!isLibrary(type)) {
                StackTraceElement bare =
                        new StackTraceElement(type, frame.getMethodName(), frame.getFileName(), frame.getLineNumber());
                return new CallSite(call, bare.toString());
            }
            call = type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethodName();
        }
        return new CallSite("", "");
    }

    private static boolean isLibrary(String type) {
        return LIBRARY_TREES.stream().anyMatch(type::startsWith)
                || LIBRARY_PACKAGES.contains(type.substring(0, Math.max(0, type.lastIndexOf('.'))));
    }
}

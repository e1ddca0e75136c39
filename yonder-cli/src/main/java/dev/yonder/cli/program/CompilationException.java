package dev.yonder.cli.program;

import java.nio.file.Path;

/** A source file has errors. */
public final class CompilationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String diagnostics;

    CompilationException(Path source, String diagnostics) {
        super(source + " does not compile");
        this.diagnostics = diagnostics;
    }

    /** What the compiler printed. */
    public String diagnostics() {
        return diagnostics;
    }
}

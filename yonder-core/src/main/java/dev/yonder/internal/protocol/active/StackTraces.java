package dev.yonder.internal.protocol.active;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Exceptions cross between processes as text, since no network data is deserialized. */
public final class StackTraces {
    private StackTraces() {}

    public static String of(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString().stripTrailing();
    }
}

package dev.yonder.internal.message;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Exceptions cross between processes as text, since no network data is deserialized. */
public final class Traces {
    private Traces() {}

    public static String of(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString().stripTrailing();
    }
}

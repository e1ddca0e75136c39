package mpi;

import dev.yonder.mpi.process.Host;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The hints of {@link MPI#INFO_ENV}, under Open MPI's keys. */
final class Environment {
    private static final List<String> THREAD_LEVELS = List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE");

    private Environment() {}

    static Map<String, String> describe(String @Nullable [] arguments, int ranks, int threadLevel) {
        Map<String, String> hints = new LinkedHashMap<>();
        hints.put("command", "java");
        // The JVM names the main class and its arguments. Open MPI gives those too, after the JVM's options.
        String given = arguments == null ? "" : String.join(" ", arguments);
        hints.put("argv", System.getProperty("sun.java.command", given));
        hints.put("maxprocs", Integer.toString(ranks));
        hints.put("soft", Integer.toString(ranks));
        hints.put("host", Host.name());
        hints.put("arch", System.getProperty("os.arch").replace("amd64", "x86_64"));
        hints.put("wdir", System.getProperty("user.dir"));
        hints.put("thread_level", "MPI_THREAD_" + THREAD_LEVELS.get(threadLevel));
        return hints;
    }
}

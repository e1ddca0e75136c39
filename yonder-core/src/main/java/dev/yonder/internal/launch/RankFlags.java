package dev.yonder.internal.launch;

import dev.yonder.internal.bootstrap.detect.Launchers;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The start of a rank's command line. The user's options follow it, and so win. */
public final class RankFlags {
    /** The module of the Vector API, which speeds up reductions. */
    public static final String VECTOR_MODULE = "jdk.incubator.vector";

    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");
    private static final int MOST_CORES_FOR_SERIAL = 2;

    private RankFlags() {}

    /** This JVM's {@code java} and the flags for one of so many processes, given the options that will follow. */
    public static List<String> java(int processes, List<String> userOptions) {
        return java(processes, userOptions, "--add-modules=" + VECTOR_MODULE);
    }

    /**
     * The same for a rank whose output another launcher forwards. No one would take the JVM's warning about the Vector
     * API out of it, so the rank is given the means to load that module itself.
     */
    public static List<String> javaWithoutWarning(int processes, List<String> userOptions) {
        return java(processes, userOptions, "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED");
    }

    /** How many ranks the launcher that started this process has put on this machine. */
    public static int processesOnMachine() {
        return Launchers.ranksOnMachine(System.getenv());
    }

    private static List<String> java(int processes, List<String> userOptions, String vectorOption) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("--enable-native-access=ALL-UNNAMED");
        if (ModuleFinder.ofSystem().find(VECTOR_MODULE).isPresent()) {
            command.add(vectorOption);
        }
        // A killed JVM would leave its counters' file in the temporary folder.
        command.add("-XX:-UsePerfData");
        command.addAll(List.of("-Dstdin.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8"));
        // Each JVM would take a quarter of the machine. Together they get half, and windows get the rest.
        command.add("-XX:MaxRAMPercentage=" + Math.round(50_000.0 / processes) / 1000.0);
        if (!choosesCollector(userOptions)) {
            command.addAll(collector(Runtime.getRuntime().availableProcessors() / processes));
        }
        return command;
    }

    static List<String> collector(int coresPerRank) {
        return coresPerRank <= MOST_CORES_FOR_SERIAL
                ? List.of("-XX:+UseSerialGC")
                : List.of("-XX:+UseG1GC", "-XX:ParallelGCThreads=" + coresPerRank);
    }

    /** A JVM refuses to start with two collectors. What an options file holds is not known, so it may name one. */
    private static boolean choosesCollector(List<String> userOptions) {
        List<String> options = new ArrayList<>(userOptions);
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            options.add(System.getenv().getOrDefault(variable, ""));
        }
        for (String option : options) {
            if (COLLECTOR.matcher(option).find() || option.startsWith("@") || option.contains("VMOptionsFile=")) {
                return true;
            }
        }
        return false;
    }
}

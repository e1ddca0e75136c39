package dev.yonder.internal.launch;

import dev.yonder.error.YonderException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes this JVM the launcher of several copies of itself. */
public final class SelfLaunch {
    private static final Path COMMAND_LINE = Path.of("/proc/self/cmdline");
    private static final Set<String> OPTIONS_WITH_VALUE =
            Set.of(("-cp -classpath --class-path -p --module-path --upgrade-module-path --add-modules --limit-modules"
                            + " --add-exports --add-opens --add-reads --patch-module --enable-native-access --source")
                    .split(" "));

    private SelfLaunch() {}

    /** Runs this JVM's own command as that many ranks, and returns the job's exit status. */
    public static int run(int ranks, Duration grace) {
        List<String> command = command(ranks, ownArguments());
        System.out.flush();
        return Supervisor.run(new LaunchPlan(ranks, _ -> command, false, false, false, Optional.empty(), grace));
    }

    static List<String> command(int ranks, List<String> arguments) {
        int program = programIndex(arguments);
        List<String> options = new ArrayList<>(arguments.subList(0, program));
        options.removeIf(SelfLaunch::talksToDebugger);
        List<String> command = RankFlags.java(ranks, options);
        Module module = SelfLaunch.class.getModule();
        if (module.isNamed()) {
            command.add("--enable-native-access=" + module.getName());
        }
        command.addAll(options);
        command.addAll(arguments.subList(program, arguments.size()));
        return command;
    }

    /** Where the JVM's options end. The main class, file, jar or module and its arguments follow. */
    private static int programIndex(List<String> arguments) {
        int index = 0;
        while (index < arguments.size()) {
            String argument = arguments.get(index);
            if (argument.startsWith("--module=") || !(argument.startsWith("-") || argument.startsWith("@"))) {
                return index;
            }
            index += OPTIONS_WITH_VALUE.contains(argument) ? 2 : 1;
        }
        return arguments.size();
    }

    /** These agents hold a port that serves one process only. */
    private static boolean talksToDebugger(String option) {
        return option.startsWith("-agentlib:jdwp")
                || option.startsWith("-Xrunjdwp")
                || (option.startsWith("-javaagent:")
                        && (option.contains("idea_rt.jar") || option.contains("debugger-agent.jar")));
    }

    private static List<String> ownArguments() {
        if (!Files.exists(COMMAND_LINE)) {
            return List.of(ProcessHandle.current()
                    .info()
                    .arguments()
                    .orElseThrow(() -> new YonderException("this system does not tell a JVM its own command line, so"
                            + " yonder.ranks cannot start copies of it; use Job.runInProcess")));
        }
        // On Linux, ProcessHandle gives up on a command line longer than a page, as a class path often is.
        try {
            Charset charset = Charset.forName(System.getProperty("native.encoding"));
            List<String> words = List.of(new String(Files.readAllBytes(COMMAND_LINE), charset).split("\0", -1));
            return words.subList(1, words.size() - 1);
        } catch (IOException e) {
            throw new YonderException("cannot read this JVM's command line", e);
        }
    }
}

package dev.yonder.cli;

import dev.yonder.cli.launch.Launch;
import dev.yonder.cli.program.EntryPoint;
import dev.yonder.cli.program.SourceProgram;
import dev.yonder.internal.settings.Setting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** Runs a user's program as a job on this machine. */
@Command(
        name = "run",
        description = "Runs a program as N ranks on this machine.",
        customSynopsis = "yonder run -n N [OPTIONS] (FILE.java | -jar JAR | -cp PATH MAIN) [ARGS]",
        sortOptions = false)
final class RunCommand implements Callable<Integer> {
    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "N",
            required = true,
            description = "The number of ranks.")
    int ranks;

    @Option(
            names = "--transport",
            paramLabel = "T",
            description = "The transport for all peers; 'yonder info' lists them.")
    @Nullable
    String transport;

    @Option(names = "--seed", paramLabel = "SEED", description = "The seed of the sim transport.")
    @Nullable
    Long seed;

    @Option(names = "-J", paramLabel = "OPTION", description = "An option for each rank's JVM, as in -J-Xmx2g.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--tag-output", description = "Starts each line of output with its rank.")
    boolean tagOutput;

    @Option(names = "--keep-going", description = "Lets the other ranks go on when one dies.")
    boolean keepGoing;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Ends the job after this time: 90, 500ms, 30s, 5m, 2h.")
    @Nullable
    String timeout;

    @Option(names = "--debug", paramLabel = "RANK", description = "Makes this rank wait for a debugger.")
    @Nullable
    Integer debugRank;

    @Option(
            names = "--debug-port",
            paramLabel = "PORT",
            description = "The debugger's port on 127.0.0.1; 5005 unless given.")
    int debugPort = 5005;

    @Option(
            names = {"-cp", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path.")
    String classPath = "";

    @Option(
            names = "-jar",
            paramLabel = "JAR",
            parameterConsumer = Rest.class,
            description = "Runs the jar's main class.")
    List<String> jarAndArguments = new ArrayList<>();

    @Parameters(hidden = true)
    List<String> programAndArguments = new ArrayList<>();

    @Override
    public Integer call() {
        Launch launch =
                new Launch(ranks).jvmOptions(jvmOptions).tagOutput(tagOutput).keepGoing(keepGoing);
        if (transport != null) {
            launch.transport(transport);
        }
        if (seed != null) {
            launch.seed(seed);
        }
        if (timeout != null) {
            launch.timeout(parseTimeout(timeout));
        }
        if (debugRank != null) {
            launch.debug(debugRank, debugPort);
        }
        launch.check();
        List<String> words = jarAndArguments.isEmpty() ? programAndArguments : jarAndArguments;
        if (words.isEmpty()) {
            throw new IllegalArgumentException("nothing to run: give FILE.java, -jar JAR or -cp PATH MAIN");
        }
        return launch.run(entryPoint(words.getFirst()), words.subList(1, words.size()));
    }

    private EntryPoint entryPoint(String program) {
        if (!jarAndArguments.isEmpty()) {
            return EntryPoint.ofJar(Path.of(program), classPath);
        }
        if (program.endsWith(".java")) {
            return SourceProgram.compile(Path.of(program), classPath, jvmOptions.contains("--enable-preview"));
        }
        if (classPath.isEmpty()) {
            throw new IllegalArgumentException(
                    "'" + program + "' is not a .java file; a class needs -cp PATH before it, and a jar -jar");
        }
        return EntryPoint.ofClass(program, classPath);
    }

    private static Duration parseTimeout(String text) {
        try {
            String withUnit = text.chars().allMatch(Character::isDigit) ? text + "s" : text;
            Duration time = Duration.ofNanos(Setting.START_TIMEOUT.parse(withUnit));
            if (time.isPositive()) {
                return time;
            }
        } catch (IllegalArgumentException e) {
            throw badTimeout(text, e);
        }
        throw badTimeout(text, null);
    }

    private static IllegalArgumentException badTimeout(String text, @Nullable Exception cause) {
        return new IllegalArgumentException(
                "--timeout is '" + text + "', but must be a time above zero such as 90, 500ms, 30s or 5m", cause);
    }

    /** What follows the jar is the program's, even if it looks like an option of ours. */
    static final class Rest implements IParameterConsumer {
        @Override
        @SuppressWarnings("JdkObsolete") // The interface is picocli's.
        public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
            if (words.isEmpty()) {
                throw new ParameterException(command.commandLine(), "-jar needs a file");
            }
            option.setValue(new ArrayList<>(words.reversed()));
            words.clear();
        }
    }
}

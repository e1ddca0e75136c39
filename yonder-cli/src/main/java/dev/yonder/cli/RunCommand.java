package dev.yonder.cli;

import dev.yonder.cli.launch.Launch;
import dev.yonder.cli.program.EntryPoint;
import dev.yonder.cli.report.ReportFile;
import dev.yonder.internal.runtime.start.ProcessJob;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a user's program as a job on this machine. */
@Command(
        name = "run",
        description = "Runs a program as N ranks on this machine.",
        customSynopsis = "yonder run -n N [OPTIONS] (FILE.java | -jar JAR | -cp PATH MAIN) [ARGS]",
        sortOptions = false)
final class RunCommand implements Callable<Integer> {
    @Option(
            names = {"-n", "-np", "--ranks"},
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

    @Option(names = "--tag-output", description = "Starts each line of output with its rank.")
    boolean tagOutput;

    @Option(names = "--keep-going", description = "Lets the other ranks go on when one dies.")
    boolean keepGoing;

    @Option(
            names = "--restart",
            paramLabel = "N",
            description = "Replaces a rank that dies, up to N times; see Job.runRestartable.")
    int restarts;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Ends the job after this time: 90, 500ms, 30s, 5m, 2h.")
    @Nullable
    String timeout;

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            description = "Writes a page about the job's traffic and waits.")
    @Nullable
    Path report;

    @Option(names = "--debug", paramLabel = "RANK", description = "Makes this rank wait for a debugger.")
    @Nullable
    Integer debugRank;

    @Option(
            names = "--debug-port",
            paramLabel = "PORT",
            description = "The debugger's port on loopback; 5005 unless given.")
    int debugPort = 5005;

    @Mixin
    ProgramOptions program = new ProgramOptions();

    @Override
    public Integer call() {
        requireSoleLauncher();
        Launch launch = new Launch(ranks)
                .jvmOptions(program.jvmOptions)
                .tagOutput(tagOutput)
                .keepGoing(keepGoing)
                .restarts(restarts);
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
        if (report == null) {
            return launch.run(program.entryPoint(), program.arguments());
        }
        ReportFile file = new ReportFile(report);
        EntryPoint entryPoint = program.entryPoint();
        return file.runAndReport(
                String.join(" ", program.words()),
                ranks,
                options -> launch.jvmOptions(options).run(entryPoint, program.arguments()));
    }

    static void requireSoleLauncher() {
        ProcessJob.requireSoleLauncher(new Settings(Map.of()));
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
}

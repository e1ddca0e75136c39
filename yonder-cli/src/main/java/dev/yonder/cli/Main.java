package dev.yonder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.cli.bench.BenchCommand;
import dev.yonder.cli.program.CompilationException;
import dev.yonder.error.YonderException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code yonder} command. A subcommand refuses bad input by throwing {@link IllegalArgumentException}. */
@Command(
        name = "yonder",
        description = "Runs Java programs as ranks that read and write each other's memory.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        subcommands = {
            RunCommand.class,
            ExecCommand.class,
            ClassPathCommand.class,
            StatusCommand.class,
            InfoCommand.class,
            BenchCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        CommandLine commandLine = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((failure, _) -> say(complaint(failure), ExitCode.USAGE))
                .setExecutionExceptionHandler((failure, _, _) -> report(failure));
        for (String name : List.of("run", "exec")) {
            Objects.requireNonNull(commandLine.getSubcommands().get(name)).setStopAtPositional(true);
        }
        System.exit(commandLine.execute(arguments));
    }

    /**
     * Describes a usage error. Under mpiexec or srun the real mistake is using 'run' at all, so that is reported in
     * place of the missing -n.
     */
    private static @Nullable String complaint(ParameterException failure) {
        if (failure.getCommandLine().getCommand() instanceof RunCommand) {
            try {
                RunCommand.requireSoleLauncher();
            } catch (IllegalArgumentException refusal) {
                return refusal.getMessage();
            }
        }
        String command = failure.getCommandLine().getCommandSpec().qualifiedName();
        return failure.getMessage() + " (see '" + command + " --help')";
    }

    private static int report(Exception failure) throws Exception {
        return switch (failure) {
            case IllegalArgumentException _ -> say(failure.getMessage(), ExitCode.USAGE);
            case CompilationException compilation -> {
                System.err.print(compilation.diagnostics());
                yield say(failure.getMessage(), ExitCode.SOFTWARE);
            }
            case YonderException _, UncheckedIOException _ -> say(failure.getMessage(), ExitCode.SOFTWARE);
            default -> throw failure;
        };
    }

    private static int say(@Nullable String message, int status) {
        System.err.println("yonder: " + message);
        return status;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            try (InputStream text = Objects.requireNonNull(Main.class.getResourceAsStream("version.txt"))) {
                return new String[] {"yonder " + new String(text.readAllBytes(), UTF_8).strip()};
            }
        }
    }
}

package dev.yonder.cli;

import dev.yonder.cli.program.EntryPoint;
import dev.yonder.cli.program.SourceProgram;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The part of a command line that names a user's program. */
final class ProgramOptions {
    @Option(names = "-J", paramLabel = "OPTION", description = "An option for each rank's JVM, as in -J-Xmx2g.")
    List<String> jvmOptions = new ArrayList<>();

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

    EntryPoint entryPoint() {
        String program = words().getFirst();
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

    List<String> arguments() {
        return words().subList(1, words().size());
    }

    /** The program and its arguments, as the user gave them. */
    List<String> words() {
        List<String> words = jarAndArguments.isEmpty() ? programAndArguments : jarAndArguments;
        if (words.isEmpty()) {
            throw new IllegalArgumentException("nothing to run: give FILE.java, -jar JAR or -cp PATH MAIN");
        }
        return words;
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

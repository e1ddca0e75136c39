package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways into and out of a job, through real processes. */
class JobProcessTest {
    private static final String SOURCE = """
            package app;

            import dev.yonder.Job;
            import dev.yonder.data.Op;

            public class Main {
                public static void main(String[] words) {
                    if (words[0].equals("join")) {
                        try (Job job = Job.join()) {
                            act(job, words);
                        }
                    } else {
                        Job.run(job -> act(job, words));
                    }
                }

                static void act(Job job, String[] words) {
                    if (job.rank() == 1) {
                        switch (words[0]) {
                            case "throw" -> throw new IllegalStateException("no tea");
                            case "abort" -> job.abort(7, "no milk");
                            case "halt" -> Runtime.getRuntime().halt(5);
                            default -> {}
                        }
                    }
                    long sum = job.allReduceLong(Op.SUM, job.rank() + 1);
                    System.out.println(job.rank() + "/" + job.size() + " " + sum + " " + String.join("|", words));
                }
            }
            """;

    @TempDir
    static Path folder;

    private static String source;
    private static String compiled;

    /** As a module, and with every warning an error: depending on Yonder must cause none. */
    @BeforeAll
    static void compile() throws IOException {
        source = Files.writeString(
                        Files.createDirectories(folder.resolve("src/app")).resolve("Main.java"), SOURCE)
                .toString();
        Path module = Files.writeString(folder.resolve("module-info.java"), "module app { requires dev.yonder; }");
        String classes = folder.resolve("my classes").toString();
        String[] options = {
            "-Xlint:all", "-Werror", "-p", Command.CORE_CLASSES, "-d", classes, module.toString(), source
        };
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, options))
                .isZero();
        compiled = Command.CORE_CLASSES + File.pathSeparator + classes;
    }

    @Test
    void runAndJoinFormAJob() {
        assertTwoRanks(launch("run").run(), "run");
        assertTwoRanks(launch("join").run(), "join");
    }

    @Test
    void theSimulatorRunsTheSameProgram() {
        assertTwoRanks(
                Command.yonder("run", "-n", "2", "--transport", "sim", source, "run")
                        .run(),
                "run");
    }

    @Test
    void anExceptionIsShownOnceWithItsRankAndItsStack() {
        List<String> lines = launch("throw").run().errorLines(1);
        assertThat(lines.getFirst()).startsWith("yonder: rank 1 ");
        assertThat(String.join("\n", lines))
                .containsOnlyOnce("IllegalStateException: no tea")
                .contains("at app.Main.act(Main.java:")
                .doesNotContain("PeerFailedException");
    }

    @Test
    void anAbortGivesItsStatus() {
        assertThat(launch("abort").run().errorLines(7)).containsExactly("yonder: rank 1 ended the job: no milk");
    }

    @Test
    void aDeathAndNotItsEchoIsTheCause() {
        assertThat(launch("halt").run().errorLines(5)).containsExactly("yonder: rank 1 exited with status 5");
    }

    @Test
    void withNoLauncherTheJobHasOneRank() {
        assertThat(Command.java("-cp", compiled, "app.Main", "run").run().successfulLines())
                .containsExactly("0/1 1 run");
    }

    @Test
    void aPropertyStartsCopiesFromAClassPathAModuleOrASource() {
        assertTwoRanks(copies("-cp", compiled, "app.Main", "run", "", "a b"), "run||a b");
        assertTwoRanks(copies("-p", compiled, "-m", "app/app.Main", "run"), "run");
        assertTwoRanks(copies("-cp", Command.CORE_CLASSES, source, "run"), "run");
    }

    @Test
    void copiesPassTheirStatusOn() {
        assertThat(copies("-cp", compiled, "app.Main", "abort").errorLines(7))
                .containsExactly("yonder: rank 1 ended the job: no milk");
    }

    private static Command launch(String action) {
        return Command.yonder("run", "-n", "2", "-cp", compiled, "app.Main", action);
    }

    private static Outcome copies(String... arguments) {
        return Command.java("-Dyonder.ranks=2").with(arguments).run();
    }

    private static void assertTwoRanks(Outcome outcome, String words) {
        assertThat(outcome.successfulLines()).containsExactlyInAnyOrder("0/2 3 " + words, "1/2 3 " + words);
    }
}

package dev.yonder.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every sample in the manual runs, and prints what its page says. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class ManualTest {
    private static final List<String> NOT_PROGRAMS = List.of("text", "xml", "yaml");
    private static final List<String> LINKED = List.of("yonder", "examples", "testbeds", "README.md");
    private static final Pattern LOCAL_COMMAND = Pattern.compile(" *(#.*|(\\w+=\\S+ )*(\\./yonder|java) .*)?");

    private JavaSamples programs;

    @BeforeAll
    void compile(@TempDir Path folder) throws IOException {
        programs = new JavaSamples(javaSamples().toList(), folder);
    }

    @AfterAll
    void close() throws IOException {
        if (programs != null) {
            programs.close();
        }
    }

    @ParameterizedTest
    @MethodSource("javaSamples")
    void aJavaSampleRuns(Sample sample) throws ReflectiveOperationException {
        assertThat(programs.run(sample)).containsAll(sample.values("prints"));
    }

    @Tag("soak")
    @ParameterizedTest
    @MethodSource("commands")
    void commandsRun(Sample sample, @TempDir Path folder) throws IOException {
        run(sample, Command.shell("set -eo pipefail\n" + sample.code()), folder);
    }

    @Tag("cluster")
    @ParameterizedTest
    @MethodSource("clusterCommands")
    void commandsRunOnACluster(Sample sample, @TempDir Path folder) throws IOException {
        Command command = Command.shell("exec testbeds/with-slurm bash -eo pipefail -c \"$0\"")
                .with(sample.code())
                .environment("OMPI_ALLOW_RUN_AS_ROOT", 1)
                .environment("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", 1)
                .environment("OMPI_MCA_oob_tcp_if_include", "lo")
                .environment("OMPI_MCA_rmaps_base_oversubscribe", 1);
        run(sample, command, folder);
    }

    @Test
    void anExcerptIsInItsFile() {
        assertThat(Sample.all().filter(sample -> sample.has("from")))
                .isNotEmpty()
                .allSatisfy(sample -> assertThat(
                                unindented(Sample.read(sample.value("from").orElseThrow())))
                        .as("%s", sample)
                        .contains(unindented(sample.code())));
    }

    @Test
    void noBlockEscapesItsTest() {
        assertThat(Sample.all().filter(sample -> !NOT_PROGRAMS.contains(sample.language())))
                .allMatch(
                        sample -> sample.language().equals("sh")
                                || (sample.language().equals("java") && !sample.has("skip")),
                        "is java and not skipped, or sh, or one of " + NOT_PROGRAMS);
        assertThat(shellSamples())
                .allMatch(
                        sample -> sample.has("needs") || isLocal(sample),
                        "calls only ./yonder and java, or has a directive: needs, from or skip");
    }

    @Test
    void theJavadocsSnippetsAreFound() {
        assertThat(Sample.inJavadoc()).map(Sample::page).contains("Job.java", "Mailbox.java", "Halo.java");
    }

    @Test
    void directivesBelongToTheBlockBelowThem() {
        List<Sample> samples = Sample.parse("page", """
                <!-- a remark -->
                Text
                ```sh
                one
                ```
                - An item:
                  <!-- given: IntSupplier two = () -> 2;
                  ranks: 4 -->
                  ```java
                  two
                  ```
                """);

        assertThat(samples).map(Sample::toString).containsExactly("page:3", "page:9");
        assertThat(samples.get(0).directives()).isEmpty();
        assertThat(samples.get(1).values("given")).containsExactly("IntSupplier two = () -> 2;");
        assertThat(samples.get(1).value("ranks")).contains("4");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sample.parse("page", "<!-- print: 1 -->\n```java\n```\n"))
                .withMessage("page:2 has the unknown directive 'print: 1'");
    }

    static Stream<Sample> javaSamples() {
        return Stream.concat(Sample.all(), Sample.inJavadoc())
                .filter(sample -> sample.language().equals("java") && !sample.has("from"));
    }

    static Stream<Sample> commands() {
        return shellSamples().filter(sample -> !sample.has("needs") && isLocal(sample));
    }

    static Stream<Sample> clusterCommands() {
        return shellSamples().filter(sample -> sample.has("needs"));
    }

    private static Stream<Sample> shellSamples() {
        return Sample.all()
                .filter(sample -> sample.language().equals("sh") && !sample.has("skip") && !sample.has("from"));
    }

    /** A page must not make a test install software or start a benchmark as root by accident. */
    private static boolean isLocal(Sample sample) {
        return sample.code().replace("\\\n", " ").lines().allMatch(LOCAL_COMMAND.asMatchPredicate());
    }

    /** Runs in a folder that looks like a checkout in which the reader has saved the page's files. */
    private static void run(Sample sample, Command command, Path folder) throws IOException {
        for (String name : LINKED) {
            Files.createSymbolicLink(folder.resolve(name), Command.ROOT.resolve(name));
        }
        for (Sample saved : Sample.parse(sample.page(), Sample.read(sample.page()))) {
            for (String name : saved.values("file")) {
                Files.writeString(folder.resolve(name), saved.code());
            }
        }
        String path = Path.of(System.getProperty("java.home"), "bin") + ":" + System.getenv("PATH");

        Outcome outcome = command.environment("PATH", path).directory(folder).run();
        for (String name : LINKED) {
            // JUnit would warn of each link that leads out of the folder.
            Files.delete(folder.resolve(name));
        }

        assertThat(outcome.status()).as("%s", outcome).isZero();
        assertThat(outcome.out().lines()).as("%s", outcome).containsAll(sample.values("prints"));
    }

    private static String unindented(String text) {
        return text.lines().map(String::strip).collect(Collectors.joining("\n"));
    }
}

package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramTest {
    @TempDir
    Path folder;

    @Test
    void aCompactSourceFileGetsItsArgumentsUntouched() throws IOException {
        write("my files/Echo.java", "void main(String[] words) { IO.println(String.join(\"|\", words)); }");
        assertThat(run("2", "my files/Echo.java", "-n", "", "@x", "a b", "--", "--help")
                        .run()
                        .successfulLines())
                .containsExactly("-n||@x|a b|--|--help", "-n||@x|a b|--|--help");
    }

    @Test
    void siblingsAreFoundAndCompiledAgainOnlyWhenTheyChange() throws IOException {
        write("a/b/Start.java", """
                package a.b;
                class Before {}
                public class Named {
                    public static void main(String[] words) { System.out.println(a.c.Answer.VALUE); }
                }
                """);
        write("a/c/Answer.java", "package a.c; public class Answer { public static final int VALUE = 41; }");
        assertThat(run("1", "a/b/Start.java").run().successfulLines()).containsExactly("41");
        List<Object> first = cachedFiles();
        assertThat(run("1", "a/b/Start.java").run().successfulLines()).containsExactly("41");
        assertThat(cachedFiles()).hasSize(2).isEqualTo(first);
        write("a/c/Answer.java", "package a.c; public class Answer { public static final int VALUE = 42; }");
        assertThat(run("1", "a/b/Start.java").run().successfulLines()).containsExactly("42");
    }

    @Test
    void compilerErrorsShowOnce() throws IOException {
        write("Broken.java", "void main() { int x = \"no\"; }");
        assertThat(run("4", "Broken.java").run().errorLines(1))
                .endsWith("yonder: Broken.java does not compile")
                .filteredOn(line -> line.contains("error:"))
                .singleElement()
                .asString()
                .startsWith("Broken.java:1: error: incompatible types");
    }

    @Test
    void aFileWithoutMainIsRefused() throws IOException {
        write("Idle.java", "class Idle {}");
        assertThat(run("2", "Idle.java").run().errorLines(2)).containsExactly("yonder: Idle.java has no main method");
    }

    @Test
    void ranksHaveNativeAccessAndVectorsWithNoWarningAndTheUsersOptionsWin() throws IOException {
        write("Flags.java", """
                void main() {
                    IO.println(getClass().getModule().isNativeAccessEnabled());
                    IO.println(jdk.incubator.vector.LongVector.SPECIES_128.length());
                    IO.println(Runtime.getRuntime().maxMemory() <= 64 << 20);
                    IO.println(System.getProperty("yonder.transport") + " " + System.getProperty("colour"));
                }
                """);
        Command job = run("1", "--transport", "tcp", "-J-Xmx64m", "-J", "-XX:+UseParallelGC", "-J-Dcolour=sky blue");
        assertThat(job.with("Flags.java").run().successfulLines()).containsExactly("true", "2", "true", "tcp sky blue");
    }

    @Test
    void theSimulatorGetsOneProcessAndNoPmi() {
        String script = "property=yonder.ranks property=yonder.sim.seed variable=YONDER_PMI_PORT";
        Command job = ScriptedRank.job(List.of("--transport", "sim", "--seed", "-7"), script, script, script);
        assertThat(job.run().successfulLines()).containsExactly("3", "-7", "null");
    }

    @Test
    void aJarRunsWithYonderBesideIt() {
        String jar = folder.resolve("actor.jar").toString();
        String[] options = {"cfe", jar, ScriptedRank.class.getName(), "-C", Command.TEST_CLASSES, "."};
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, options))
                .isZero();
        assertThat(run("1", "-jar", jar, "join fence say=hello leave", "--help", "-n")
                        .run()
                        .successfulLines())
                .containsExactly("hello");
    }

    private Command run(String... arguments) {
        return Command.yonder("run", "-n")
                .with(arguments)
                .directory(folder)
                .environment("XDG_CACHE_HOME", folder.resolve("cache"));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    /** The identities of the files, which change when one is written anew. */
    private List<Object> cachedFiles() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("cache/yonder/programs"))) {
            List<Object> identities = new ArrayList<>();
            for (Path file : files.sorted().toList()) {
                identities.add(Files.getAttribute(file, "fileKey"));
            }
            return identities;
        }
    }
}

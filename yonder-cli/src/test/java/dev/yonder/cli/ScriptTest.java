package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script's own logic, in a copy of the checkout with stand-ins for Maven and the JDK. */
class ScriptTest {
    @TempDir
    Path folder;

    private Path checkout;

    @BeforeEach
    void copyTheScripts() throws IOException {
        checkout = Files.createDirectories(folder.resolve("my checkout"));
        assertThat(Command.of("cp", "-R", "yonder", "scripts", checkout.toString())
                        .run()
                        .status())
                .isZero();
        write("my checkout/pom.xml", "");
        write("my checkout/yonder-cli/pom.xml", "");
        write("my checkout/yonder-cli/src/main/Main.java", "");
        jdk("new jdk", "25.0.1");
        jdk("old jdk", "17.0.2");
        write("bin/mvn", """
                #!/bin/sh
                echo noise; echo built >> builds; cat
                [ ! -e broken ] || exit 1
                mkdir -p yonder-cli/target/lib
                touch yonder-cli/target/yonder-cli.jar yonder-cli/target/lib/core.jar yonder-cli/target/lib/yonder-mpj.jar
                """);
        Files.createSymbolicLink(folder.resolve("bin/link"), Path.of("../my checkout/yonder"));
    }

    @Test
    void firstRunsAtOnceBuildOnceAndOnlyAChangeBuildsAgain() throws IOException {
        try (Running first = yonder().start();
                Running second = yonder().start()) {
            first.type("input\n");
            Outcome one = first.finish();
            Outcome other = second.finish();
            assertThat(one.out()).isEqualTo("25.0.1\ninput\n");
            assertThat((one.err() + other.err()).lines())
                    .singleElement()
                    .asString()
                    .startsWith("yonder: building");
        }
        assertThat(yonder().run().successfulLines()).containsExactly("25.0.1");
        assertThat(checkout.resolve("builds")).hasContent("built");
        Path source = checkout.resolve("yonder-cli/src/main/Main.java");
        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(5)));
        assertThat(yonder().run().errorLines(0)).hasSize(1);
        assertThat(checkout.resolve("builds")).hasContent("built\nbuilt");
    }

    @Test
    void aFailedBuildShowsItsLogAndIsTriedAgain() throws IOException {
        write("my checkout/broken", "");
        Outcome failed = yonder().run();
        assertThat(failed.errorLines(1)).endsWith("noise", "yonder: the build failed");
        assertThat(failed.out()).isEmpty();
        Files.delete(checkout.resolve("broken"));
        assertThat(yonder().run().out()).isEqualTo("25.0.1\n");
    }

    @Test
    void withNoJdkItSaysHowToGetOne() throws IOException {
        Path search = checkout.resolve("scripts/jdk.sh");
        Files.writeString(search, Files.readString(search) + "find_jdk() { first_jdk \"$JAVA_HOME\"; }\n");
        assertThat(yonder().run().errorLines(1)).singleElement().asString().contains("no JDK 25", "adoptium.net");
    }

    /** Through a link, from another folder, with too old a JDK in JAVA_HOME and the right one on PATH. */
    private Command yonder() {
        String path = folder.resolve("bin") + ":" + folder.resolve("new jdk/bin") + ":" + System.getenv("PATH");
        return Command.of(folder.resolve("bin/link").toString())
                .directory(folder)
                .environment("JAVA_HOME", folder.resolve("old jdk"))
                .environment("PATH", path);
    }

    private void jdk(String name, String version) throws IOException {
        write(name + "/release", "JAVA_VERSION=\"" + version + "\"\n");
        write(name + "/bin/javac", "");
        write(name + "/bin/java", "#!/bin/sh\necho " + version + "; cat\n");
    }

    private void write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    }
}

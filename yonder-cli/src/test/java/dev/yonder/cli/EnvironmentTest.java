package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs under the JVM options and locales that a user's environment may hold. */
class EnvironmentTest {
    @ParameterizedTest
    @CsvSource({
        "JAVA_TOOL_OPTIONS, -XX:+UseG1GC",
        "JDK_JAVA_OPTIONS, -XX:+UseZGC",
        "_JAVA_OPTIONS, -XX:+UseParallelGC",
        "JAVA_TOOL_OPTIONS, -Xmx24m"
    })
    void aCollectorOrHeapSizeOfTheUsersIsTaken(String variable, String option) {
        assertRuns(ScriptedRank.job("join fence say=ran leave").environment(variable, option));
    }

    @Test
    void aCollectorInAnOptionsFileIsTaken(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("options"), "-XX:+UseG1GC\n");
        assertRuns(ScriptedRank.job("join fence say=ran leave").environment("JDK_JAVA_OPTIONS", "\"@" + file + "\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"LANG=xx_XX.UTF-8", "LC_CTYPE=UTF-8", "LANG=C.UTF-8 LC_TIME=xx_XX.UTF-8", "LC_ALL=xx_XX"})
    void argumentsSurviveALocaleThatIsNotInstalled(String variables) {
        // The shell spells the word, so that the locale of this JVM does not matter.
        Outcome outcome = Command.shell("unset LANG ${!LC_@}; exec env " + variables
                        + " ./yonder run -n 1 -cp \"$0\" \"$1\" $'say=Gr\\303\\266\\303\\237e'")
                .with(Command.TEST_CLASSES, ScriptedRank.class.getName())
                .run();
        assertThat(outcome.out()).as("%s", outcome).isEqualTo("Größe\n");
    }

    private static void assertRuns(Command job) {
        Outcome outcome = job.run();
        assertThat(outcome.out()).as("%s", outcome).isEqualTo("ran\n");
        assertThat(outcome.status()).isZero();
    }
}

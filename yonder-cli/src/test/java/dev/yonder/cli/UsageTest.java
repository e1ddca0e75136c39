package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.internal.settings.Setting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run -n 2 --fast A.java                  | Unknown option: '--fast'
            run -n 0 A.java                         | -n is 0
            run -n 99999 A.java                     | not 99999
            run -n 2                                | nothing to run
            run -n 2 Missing.java                   | Missing.java does not exist
            run -n 2 -jar LICENSE                   | LICENSE is not a jar
            run -n 2 -cp scripts Missing            | there is no class Missing
            run -n 2 --transport pigeon A.java      | must be one of auto
            run -n 2 --timeout soon A.java          | --timeout is 'soon'
            run -n 2 --debug 2 A.java               | the ranks are 0 to 1
            run -n 2 -J-Dyonder.shm.ring=5000 A.java | is not a power of two
            """)
    void badInputGetsOneLineAndStatusTwo(String arguments, String complaint) {
        assertThat(Command.yonder(arguments.split(" ")).run().errorLines(2))
                .singleElement()
                .asString()
                .startsWith("yonder: ")
                .contains(complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PMI_SIZE               | run A.java      | (PMI_SIZE=2)
            YONDER_RENDEZVOUS_RANK | run -n 2 A.java | each would claim yonder.rendezvous.rank=2
            """)
    void runInPlaceOfExecIsToldSo(String variable, String arguments, String cause) {
        Command run = Command.yonder(arguments.split(" ")).environment(variable, 2);
        assertThat(run.run().errorLines(2)).singleElement().asString().contains(cause, "use 'yonder exec'");
    }

    @Test
    void theVersionIsTheBuilds() {
        assertThat(Command.yonder("--version").run().successfulLines())
                .singleElement()
                .asString()
                .matches("yonder \\d+\\.\\d+\\.\\d+");
    }

    @Test
    void infoListsWhatWorksAndEverySettingWithTheValueInForce() {
        String text = String.join(
                "\n",
                Command.yonder("info")
                        .environment("YONDER_OFI_LIBRARY", "none")
                        .environment("YONDER_WAIT_SPIN", "7us")
                        .run()
                        .successfulLines());
        assertThat(text)
                .contains("yonder.wait.spin=7us")
                .containsPattern("yes +tcp")
                .containsPattern("yes +vector");
        for (Setting setting : Setting.values()) {
            assertThat(text).contains(setting.key(), setting.variable(), setting.meaning());
        }
    }
}

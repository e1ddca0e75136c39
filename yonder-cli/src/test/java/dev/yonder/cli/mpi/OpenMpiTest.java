package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the same classes on Debian's Open MPI and its Java bindings. */
@Tag("cluster")
@Timeout(180)
class OpenMpiTest {
    /** The one-sided component is the one that works by messages: the others get some accumulates wrong. */
    private static List<String> onOpenMpi(String oneSided, Class<?> program) {
        return Command.shell("OMPI_MCA_mpi_yield_when_idle=1 " + oneSided + " testbeds/open-mpi-java 3 \"$CLASSES\""
                        + " -XX:TieredStopAtLevel=1 " + program.getName())
                .environment("CLASSES", System.getProperty("java.class.path"))
                .run()
                .successfulLines();
    }

    @Test
    void everyOperatorGivesOpenMpisResultOnEveryType() {
        List<String> theirs = onOpenMpi("OMPI_MCA_osc=pt2pt", Operators.class);
        assertThat(theirs).filteredOn(line -> !line.endsWith(Operators.REFUSED)).hasSizeGreaterThan(300);
        assertThat(MpiTest.run(3, "shm", Operators.class).successfulLines()).containsExactlyElementsOf(theirs);
    }

    @Test
    void openMpiAcceptsTheSameHabits() {
        assertThat(onOpenMpi("", HabitChecks.class)).isEmpty();
    }
}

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
    private static List<String> onOpenMpi(int ranks, String variables, Class<?> program) {
        return Command.shell("OMPI_MCA_mpi_yield_when_idle=1 " + variables + " testbeds/open-mpi-java " + ranks
                        + " \"$CLASSES\"" + " -XX:TieredStopAtLevel=1 " + program.getName())
                .environment("CLASSES", System.getProperty("java.class.path"))
                .run()
                .successfulLines();
    }

    @Test
    void everyOperatorGivesOpenMpisResultOnEveryType() {
        // Open MPI's other components for windows get some accumulates wrong.
        List<String> theirs = onOpenMpi(3, "OMPI_MCA_osc=pt2pt", Operators.class);
        assertThat(theirs).filteredOn(line -> !line.endsWith(Operators.REFUSED)).hasSizeGreaterThan(300);
        assertThat(MpiTest.run(3, "shm", Operators.class).successfulLines()).containsExactlyElementsOf(theirs);
    }

    @Test
    void openMpiAcceptsTheSameHabits() {
        // With more ranks, Open MPI's broadcast goes wrong where the counts differ much.
        assertThat(onOpenMpi(2, "", HabitChecks.class)).isEmpty();
    }
}

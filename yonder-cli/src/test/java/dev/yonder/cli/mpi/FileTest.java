package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FileTest {
    private static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

    @TempDir
    private Path folder;

    /** Runs on three ranks, of which one is on a host of its own. */
    private static Command on(Command yonder, Class<?> program, Path folder) {
        return yonder.with("run", "-n", "3", "-J-Dyonder.hosts=2", "-J" + QUICK_JIT)
                .with("-cp", System.getProperty("java.class.path"), program.getName(), folder.toString());
    }

    @Test
    void filesFollowTheStandardAndFinalizingClosesThem() {
        assertThat(on(Command.yonder(), FileChecks.class, folder).run().successfulLines())
                .isEmpty();
        assertThat(folder.toFile().list()).containsExactly("unclosed");
        assertThat(folder.resolve("unclosed")).hasBinaryContent(new byte[] {0, 1, 2});
    }

    @Test
    void theExampleWritesItsMatrixRowByRow() {
        Path matrix = folder.resolve("matrix");
        assertThat(Command.yonder("run", "-n", "2", "examples/MpiMatrixFile.java", matrix.toString())
                        .run()
                        .successfulLines())
                .containsExactly("row 1 is [4.0, 5.0, 6.0, 7.0]");
        assertThat(matrix).hasSize(1000 * 4 * Double.BYTES);
    }

    @Test
    @Tag("cluster")
    void filesAndResultsAreThoseOfOpenMpi() throws IOException {
        Path ours = Files.createDirectory(folder.resolve("yonder"));
        Path theirs = Files.createDirectory(folder.resolve("open-mpi"));
        on(Command.yonder(), WrittenFiles.class, ours).run().successfulLines();
        // With its sieving of writes, Open MPI 4.1 fills holes beyond the file's end from memory that it has not
        // initialized.
        Command.of("testbeds/open-mpi-java", "3", Command.TEST_CLASSES, QUICK_JIT)
                .environment("OMPI_MCA_fbtl_posix_write_datasieving", 0)
                .with(WrittenFiles.class.getName(), theirs.toString())
                .run()
                .successfulLines();

        String[] names = theirs.toFile().list();
        assertThat(names).hasSize(22).containsExactlyInAnyOrder(ours.toFile().list());
        for (String name : names) {
            if (name.startsWith("log")) {
                assertThat(ours.resolve(name)).hasSameTextualContentAs(theirs.resolve(name));
            } else {
                assertThat(ours.resolve(name)).isNotEmptyFile().hasSameBinaryContentAs(theirs.resolve(name));
            }
        }
    }

    @Test
    @Tag("cluster")
    void aFullDiskThrowsOnEveryRank() {
        Command onASmallDisk = Command.shell("""
                        exec unshare --mount bash -c 'mount -t tmpfs -o size=1m small "$0" && exec ./yonder "$@"' "$0" "$@"
                        """).with(folder.toString());
        assertThat(on(onASmallDisk, FullDisk.class, folder).run().errorLines(MPI.ERR_NO_SPACE))
                .anyMatch(line -> line.contains("cannot write") && line.contains("No space left on device"));
    }
}

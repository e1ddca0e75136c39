package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's choice between the two packages named {@code mpi}. */
class DialectTest {
    private static final String FOR_MPJ = """
            import mpi.*;

            public class Program {
                public static void main(String[] args) {
                    String[] own = MPI.Init(args);
                    Worker.work(args[3] + " " + own[0]);
                    MPI.Finalize();
                }
            }

            class Worker {
                static void work(String text) {
                    Object[] box = {text};
                    if (MPI.COMM_WORLD.Rank() == 0) {
                        MPI.COMM_WORLD.Send(box, 0, 1, MPI.OBJECT, 1, 0);
                    } else {
                        int source = MPI.COMM_WORLD.Recv(box, 0, 1, MPI.OBJECT, 0, 0).source;
                        System.out.println(box[0] + " from " + source);
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    private String save(String text) throws IOException {
        return Files.writeString(folder.resolve("Program.java"), text).toString();
    }

    @Test
    void aSourceFileForMpjExpressRunsWithNoFlagAlsoFromTheCache() throws IOException {
        String file = save(FOR_MPJ);
        for (int run = 0; run < 2; run++) {
            assertThat(Command.yonder("run", "-n", "2", file, "word").run().successfulLines())
                    .containsExactly("word word from 0");
        }
    }

    @Test
    void soDoClassesWhoseMainClassDoesNotShowTheDialect() throws IOException {
        String libraries =
                Command.yonder("classpath", "--mpj").run().successfulLines().getFirst();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", libraries, save(FOR_MPJ)))
                .isZero();
        assertThat(Command.yonder("run", "-n", "2", "-cp", folder.toString(), "Program", "word")
                        .run()
                        .successfulLines())
                .containsExactly("word word from 0");
    }

    @Test
    void aProgramsOwnErrorIsNotBuriedUnderTheOtherDialects() throws IOException {
        assertThat(Command.yonder("run", "-n", "2", save(FOR_MPJ.replace("own[0]", "absent")))
                        .run()
                        .errorLines(1))
                .anyMatch(line -> line.contains("absent"))
                .noneMatch(line -> line.contains("Rank()") || line.contains("OBJECT"));
    }
}

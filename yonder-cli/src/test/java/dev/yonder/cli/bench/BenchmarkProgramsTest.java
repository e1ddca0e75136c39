package dev.yonder.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No module builds the programs in {@code benchmarks/}, so a change to the API could break them unseen. */
final class BenchmarkProgramsTest {
    /** They need Aeron and Kryo, on which nothing here depends. */
    private static final String PEERS = ".*(OnAeron|BesideKryo)\\.java";

    @Test
    void theyCompile(@TempDir Path classes) throws IOException {
        List<String> arguments = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Command.ROOT.resolve("benchmarks"))) {
            files.map(Path::toString)
                    .filter(name -> name.endsWith(".java") && !name.matches(PEERS))
                    .forEach(arguments::add);
        }
        assertThat(arguments).isNotEmpty();
        arguments.addAll(List.of("-proc:none", "-d", classes.toString(), "-cp", System.getProperty("java.class.path")));
        // The bare loops need both.
        arguments.add("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
        arguments.add("--add-modules=jdk.incubator.vector");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));

        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
    }
}

package dev.yonder.cli.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.Main;
import dev.yonder.cli.testing.Command;
import dev.yonder.internal.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Programs written against a release keep working. {@code ./check --renew-api} rewrites the baseline. */
class PublicApiTest {
    private static final Path BASELINE = Command.ROOT.resolve("api-baseline.txt");
    private static final Pattern EXPORT_TO_ALL = Pattern.compile("exports ([\\w.]+);");

    @Test
    void everyPromiseOfTheBaselineHolds() throws Exception {
        List<Class<?>> classes = new ArrayList<>(exportedBy("yonder-core"));
        classes.addAll(exportedBy("yonder-mpi"));
        Promises today = new Promises(
                Promises.publicTypes(classes), List.of(Setting.values()), List.of(new CommandLine(Main.class)));
        if (Boolean.getBoolean("api.renew")) {
            Files.write(BASELINE, today.baseline());
        }

        List<String> baseline = Files.readAllLines(BASELINE);
        assertThat(baseline).contains("dev.yonder.Job is class", "mpi.MPI is class");
        assertThat(today.broken(baseline))
                .withFailMessage(
                        () -> "these lines of api-baseline.txt no longer hold, which breaks users' programs:\n  "
                                + String.join("\n  ", today.broken(baseline)))
                .isEmpty();
    }

    /** Tests run on the class path, where there are no modules to ask. */
    private static List<Class<?>> exportedBy(String module) throws IOException, ClassNotFoundException {
        Path sources = Command.ROOT.resolve(module).resolve("src/main/java");
        List<Class<?>> classes = new ArrayList<>();
        Matcher export = EXPORT_TO_ALL.matcher(Files.readString(sources.resolve("module-info.java")));
        while (export.find()) {
            try (Stream<Path> files = Files.list(sources.resolve(export.group(1).replace('.', '/')))) {
                for (Path file : files.toList()) {
                    String name = file.getFileName().toString();
                    if (name.matches("\\w+\\.java")) {
                        String qualified = export.group(1) + "." + name.replace(".java", "");
                        classes.add(Class.forName(qualified, false, PublicApiTest.class.getClassLoader()));
                    }
                }
            }
        }
        return classes;
    }
}

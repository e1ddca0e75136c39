package dev.yonder.contract.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's table of cases and the tests of this package name each other. */
class ManualTest {
    private static final Path MANUAL = Path.of("../docs/internals/conformance.md");
    private static final Pattern TEST = Pattern.compile("`(\\w+Test)\\.(\\w+)`");
    private static final Pattern CASE = Pattern.compile("^\\| (\\d+) \\| `\\w+` \\|.*\\| (.*) \\|$", Pattern.MULTILINE);

    @Test
    void namesOnlyTestsThatExist() throws IOException, ClassNotFoundException {
        List<MatchResult> names =
                TEST.matcher(Files.readString(MANUAL)).results().toList();
        assertThat(names).isNotEmpty();
        for (MatchResult name : names) {
            Class<?> tests = Class.forName(getClass().getPackageName() + "." + name.group(1));
            Stream<String> methods = Arrays.stream(tests.getDeclaredMethods())
                    .filter(method -> method.getAnnotations().length > 0)
                    .map(Method::getName);
            assertThat(methods).as(name.group(1)).contains(name.group(2));
        }
    }

    @Test
    void givesEachOfTheSeventyCasesATestOrAReason() throws IOException {
        List<MatchResult> cases =
                CASE.matcher(Files.readString(MANUAL)).results().toList();
        assertThat(cases.stream().map(row -> Integer.valueOf(row.group(1))))
                .isEqualTo(IntStream.rangeClosed(1, 70).boxed().toList());
        assertThat(cases.stream().map(row -> row.group(2)))
                .allMatch(proof -> TEST.matcher(proof).find() || proof.startsWith("Does not apply: "));
    }
}

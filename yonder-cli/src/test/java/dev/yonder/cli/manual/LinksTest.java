package dev.yonder.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The pages of the manual can be reached, and their links lead somewhere. */
final class LinksTest {
    private static final String INDEX = "docs/README.md";
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)]+))?\\)");

    @ParameterizedTest
    @MethodSource("dev.yonder.cli.manual.Sample#pages")
    void linksLeadToFilesAndHeadings(String page) {
        assertThat(LINK.matcher(Sample.read(page)).results()).allSatisfy(link -> {
            Path target =
                    link.group(1).isEmpty() ? Path.of(page) : Path.of(page).resolveSibling(link.group(1));
            assertThat(Command.ROOT.resolve(target)).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("%s", target).contains(link.group(2));
            }
        });
    }

    @Test
    void theIndexListsEveryPage() {
        assertThat(Sample.read("README.md")).contains("](" + INDEX + ")");
        assertThat(Sample.read(INDEX))
                .contains(Sample.pages().stream()
                        .filter(page -> page.startsWith("docs/") && !page.equals(INDEX))
                        .map(page -> "](" + page.substring("docs/".length()) + ")")
                        .toList());
    }

    private static List<String> anchors(Path page) {
        return Sample.read(page.toString())
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}

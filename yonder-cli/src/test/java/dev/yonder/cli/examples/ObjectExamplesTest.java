package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The examples whose records move between ranks give the same answer on one rank as on several. */
class ObjectExamplesTest {
    @Test
    void theTreeHasTheSameNodes() {
        Example search = new Example("TreeSearch");
        String alone = search.lines(1, "shm", 300).getFirst();

        assertThat(alone).matches("\\d{4,} nodes");
        assertThat(search.lines(3, "tcp", 300)).startsWith(alone);
    }

    @Test
    void theEpidemicSpreadsAlikeAndLosesNobody() {
        Example epidemic = new Example("Epidemic");
        List<String> alone = epidemic.lines(1, "shm", 2000, 30);

        assertThat(epidemic.lines(3, "shm", 2000, 30)).isEqualTo(alone);
        assertThat(alone.getLast()).matches("day 30: .* \\d{2,} recovered");
        assertThat(Pattern.compile("(\\d+) ")
                        .matcher(alone.getLast())
                        .results()
                        .mapToInt(count -> Integer.parseInt(count.group(1)))
                        .sum())
                .isEqualTo(2000);
    }
}

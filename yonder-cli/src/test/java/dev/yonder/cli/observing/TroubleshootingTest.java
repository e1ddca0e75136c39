package dev.yonder.cli.observing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A user searches the page for the words of a message, so a message that is reworded must be reworded there too. */
class TroubleshootingTest {
    private static final Pattern QUOTE = Pattern.compile("`([^`]* [^`]*)`");
    private static final List<String> FOLDERS = List.of(
            "yonder-core/src/main/java",
            "yonder-ucx/src/main/java",
            "yonder-ofi/src/main/java",
            "yonder-cli/src/main/java",
            "scripts");

    @Test
    void everyQuotedMessageIsInTheProduct() throws IOException {
        String sources = sources();
        assertThat(quotedPieces())
                .hasSizeGreaterThan(100)
                .filteredOn(piece -> !sources.contains(piece))
                .isEmpty();
    }

    private static List<String> quotedPieces() throws IOException {
        List<String> pieces = new ArrayList<>();
        boolean ofMessages = false;
        for (String line : Files.readAllLines(Command.ROOT.resolve("docs/reference/troubleshooting.md"))) {
            ofMessages = line.startsWith("| Message |") || (ofMessages && line.startsWith("|"));
            if (ofMessages) {
                QUOTE.matcher(line.split("\\|", -1)[1])
                        .results()
                        .flatMap(quote -> Stream.of(quote.group(1).split("\u2026", -1)))
                        .forEach(piece -> pieces.add(piece.strip()));
            }
        }
        return pieces;
    }

    /** With adjacent string literals joined. */
    private static String sources() throws IOException {
        StringBuilder text = new StringBuilder();
        for (String folder : FOLDERS) {
            try (Stream<Path> files = Files.walk(Command.ROOT.resolve(folder))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    text.append(Files.readString(file).replaceAll("\"\\s*\\+\\s*\"", ""));
                }
            }
        }
        return text.toString();
    }
}

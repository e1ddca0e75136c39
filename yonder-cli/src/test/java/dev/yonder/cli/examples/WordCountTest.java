package dev.yonder.cli.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class WordCountTest {
    private static final Example WORD_COUNT = new Example("WordCount");

    /** The example deals the text out in chunks of this size. */
    private static final int CHUNK_BYTES = 1 << 20;

    @TempDir
    Path folder;

    @Test
    void foldsCaseSplitsAtNonLettersAndOrdersTiesByCodePoint() throws IOException {
        assertThat("aÿ").hasSameHashCodeAs("bà");
        Path file = write("\uFEFFTITLE title\r\nit's 42it_IT ΟΔΟΣ οδος 𐐀 𐐨 ａ Ａ bà aÿ bà aÿ Aÿ z😀y x w");

        assertThat(WORD_COUNT.lines(2, "shm", file))
                .containsExactly("3 aÿ", "3 it", "2 bà", "2 title", "2 οδος", "2 ａ", "2 𐐨", "1 s", "1 w", "1 x");
    }

    @Test
    void anEmptyFileHasNoWords() throws IOException {
        assertThat(WORD_COUNT.lines(2, "shm", write(""))).isEmpty();
    }

    @Test
    void aWordAcrossChunksCountsOnce() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int bytesBeforeBoundary = 1; bytesBeforeBoundary <= 5; bytesBeforeBoundary++) {
            int used = text.toString().getBytes(UTF_8).length;
            text.repeat(' ', bytesBeforeBoundary * CHUNK_BYTES - bytesBeforeBoundary - used)
                    .append("𐐀é");
        }
        String giant = "long".repeat(CHUNK_BYTES * 5 / 8);
        Path file = write(text + " " + giant + " " + giant + "er " + giant.toUpperCase(Locale.ROOT));

        assertThat(WORD_COUNT.lines(3, "shm", file))
                .map(line -> line.replace(giant, "GIANT"))
                .containsExactly("5 𐐨é", "2 GIANT", "1 GIANTer");
    }

    /** Most words are distinct, so the table grows several times and holds counts when it does. */
    @ParameterizedTest
    @CsvSource({"1, shm", "3, shm", "2, tcp"})
    void agreesWithASequentialCount(int ranks, String transport) throws IOException {
        Random random = new Random(1);
        int[] letters = "abcdeABÉéßЖж語𐐀𐐨".codePoints().toArray();
        StringBuilder text = new StringBuilder();
        while (text.length() < 2 * CHUNK_BYTES) {
            int length = random.nextInt(20) == 0 ? 2 : 4 + 3 * text.length() / CHUNK_BYTES;
            random.ints(length, 0, letters.length).forEach(i -> text.appendCodePoint(letters[i]));
            text.append(" \n,7—".charAt(random.nextInt(5)));
        }

        assertThat(WORD_COUNT.lines(ranks, transport, write(text.toString()))).isEqualTo(mostFrequent(text));
    }

    /** Each rank meets more spellings than its small heap lets it keep, and the frequent words stand among all of them. */
    @Test
    @Tag("soak")
    void countsSurviveBeingHandedOverInMidText() throws IOException {
        Random random = new Random(2);
        StringBuilder text = new StringBuilder();
        while (text.length() < 14 * CHUNK_BYTES) {
            random.ints(random.nextInt(10) == 0 ? 1 : 6, 'a', 'z' + 1).forEach(text::appendCodePoint);
            text.append(' ');
        }
        Command command = Command.yonder("run", "-n", "2", "-J-Xmx96m", "examples/WordCount.java");

        assertThat(command.with(write(text.toString()).toString()).run().successfulLines())
                .isEqualTo(mostFrequent(text));
    }

    @Test
    @Tag("soak")
    void accentsThatAreCharactersOfTheirOwnGetAWarning() throws IOException {
        Path file = write("cafe\u0301 cafe");

        Outcome outcome = Command.yonder("run", "-n", "2", "examples/WordCount.java", file.toString())
                .run();

        assertThat(outcome.out().lines()).containsExactly("2 cafe");
        assertThat(outcome.errorLines(0)).singleElement().asString().contains("not in Unicode's form NFC");
    }

    @Test
    void badInputGetsOneLine() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin.txt"), "un café noir", ISO_8859_1);

        assertThat(WORD_COUNT.refusal()).endsWith("usage: WordCount.java FILE");
        assertThat(WORD_COUNT.refusal("absent.txt")).endsWith("absent.txt does not exist");
        assertThat(WORD_COUNT.refusal(latin)).endsWith("latin.txt: byte 6 is not UTF-8");
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("text.txt"), text);
    }

    private static List<String> mostFrequent(CharSequence text) {
        return Pattern.compile("\\p{L}+")
                .matcher(text)
                .results()
                .collect(groupingBy(word -> word.group().toLowerCase(Locale.ROOT), counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue()
                        .reversed()
                        .thenComparing(entry -> entry.getKey().getBytes(UTF_8), Arrays::compareUnsigned))
                .limit(10)
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .toList();
    }
}

package dev.yonder.cli.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    private static final int MEBIBYTE = 1 << 20;

    @TempDir
    Path folder;

    @Test
    void foldsCaseSplitsAtNonLettersAndOrdersTiesAsStrings() throws IOException {
        assertThat("aÿ").hasSameHashCodeAs("bà");
        Path file = write("\uFEFFTITLE title\r\nit's 42it_IT ΟΔΟΣ οδος 𐐀 𐐨 ａ Ａ bà aÿ bà aÿ Aÿ z😀y x w");

        assertThat(WORD_COUNT.lines(2, "shm", file))
                .containsExactly("3 aÿ", "3 it", "2 bà", "2 title", "2 οδος", "2 𐐨", "2 ａ", "1 s", "1 w", "1 x");
    }

    @Test
    void anEmptyFileHasNoWords() throws IOException {
        assertThat(WORD_COUNT.lines(2, "shm", write(""))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, shm", "3, shm", "2, tcp"})
    void agreesWithASequentialCount(int ranks, String transport) throws IOException {
        Random random = new Random(1);
        int[] letters = "abcdeABÉéßЖж語𐐀𐐨".codePoints().toArray();
        StringBuilder text = new StringBuilder();
        while (text.length() < 2 * MEBIBYTE) {
            int length = random.nextInt(20) == 0 ? 2 : 4 + 3 * text.length() / MEBIBYTE;
            random.ints(length, 0, letters.length).forEach(i -> text.appendCodePoint(letters[i]));
            text.append(" \n,7—".charAt(random.nextInt(5)));
        }

        assertThat(WORD_COUNT.lines(ranks, transport, write(text.toString()))).isEqualTo(mostFrequent(text));
    }

    /** Each rank meets more words than its map's buffer holds, and the frequent words stand among all of them. */
    @Test
    @Tag("soak")
    void countsSurviveBeingHandedOverInMidText() throws IOException {
        Random random = new Random(2);
        StringBuilder text = new StringBuilder();
        while (text.length() < 14 * MEBIBYTE) {
            random.ints(random.nextInt(10) == 0 ? 1 : 6, 'a', 'z' + 1).forEach(text::appendCodePoint);
            text.append(random.nextInt(10) == 0 ? '\n' : ' ');
        }
        Command command = Command.yonder("run", "-n", "2", "-J-Xmx256m", "examples/WordCount.java");

        assertThat(command.with(write(text.toString()).toString()).run().successfulLines())
                .isEqualTo(mostFrequent(text));
    }

    @Test
    void aWordKeepsItsCombiningMarks() throws IOException {
        assertThat(WORD_COUNT.lines(2, "shm", write("हिन्दी cafe\u0301 \u0301\nहिन्दी café cafe")))
                .containsExactly("2 café", "2 हिन्दी", "1 cafe");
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
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(10)
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .toList();
    }
}

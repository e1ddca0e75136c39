// The plain serial program that examples/WordCount.java is timed against, and a text for both.
//
//     java benchmarks/values/SerialWordCount.java write text.txt    100 MB of 200,000 words with Zipf's frequencies
//     java benchmarks/values/SerialWordCount.java count text.txt

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class SerialWordCount {
    static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\p{M}]*");
    static final int VOCABULARY = 200_000;

    void main(String[] arguments) throws IOException {
        if (arguments.length != 2 || !arguments[0].matches("write|count")) {
            throw new IllegalArgumentException("usage: SerialWordCount.java write|count FILE");
        } else if (arguments[0].equals("write")) {
            write(Path.of(arguments[1]));
        } else {
            count(Path.of(arguments[1]));
        }
    }

    void count(Path file) throws IOException {
        Map<String, Long> counts = new HashMap<>();
        try (Stream<String> lines = Files.lines(file)) {
            lines.forEach(line -> {
                for (Matcher word = WORD.matcher(line); word.find(); ) {
                    counts.merge(word.group().toLowerCase(Locale.ROOT), 1L, Long::sum);
                }
            });
        }
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(10)
                .forEach(entry -> IO.println(entry.getValue() + " " + entry.getKey()));
    }

    void write(Path file) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        String[] words = new String[VOCABULARY];
        for (int i = 0; i < words.length; i++) {
            StringBuilder word = new StringBuilder();
            random.ints(2 + (int) (Math.log(i + 1) / 2), 'a', 'z' + 1).forEach(word::appendCodePoint);
            words[i] = word.toString();
        }
        try (Writer out = Files.newBufferedWriter(file)) {
            for (long bytes = 0; bytes < 100_000_000; ) {
                String word = words[(int) Math.pow(VOCABULARY, random.nextDouble()) - 1];
                out.append(word).append(random.nextInt(12) == 0 ? '\n' : ' ');
                bytes += word.length() + 1;
            }
        }
    }
}

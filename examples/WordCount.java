// Prints the ten most frequent words of a UTF-8 file or folder: runs of letters with their marks, in lower case.
//
//     ./yonder run -n 4 examples/WordCount.java README.md

import dev.yonder.Job;
import dev.yonder.collection.DistributedMap;
import dev.yonder.data.Codec;
import dev.yonder.io.Lines;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

final class WordCount {
    record Count(String word, long times) {}

    void main(String[] arguments) {
        Job.run(job -> {
            if (arguments.length != 1) {
                job.abort(2, "usage: WordCount.java FILE");
            }
            try (var counts = DistributedMap.open(job, Codec.of(String.class), Codec.of(Long.class), Long::sum);
                    Stream<String> lines = Lines.of(job, Path.of(arguments[0]))) {
                lines.forEach(line -> split(Normalizer.normalize(line, Normalizer.Form.NFC), counts::merge));
                counts.fence();
                var mine = top(counts.local().entrySet().stream().map(e -> new Count(e.getKey(), e.getValue())));
                var all = job.gather(0, mine, Codec.listOf(Codec.of(Count.class)));
                top(all.stream().flatMap(List::stream)).forEach(count -> IO.println(count.times + " " + count.word));
            } catch (UncheckedIOException e) {
                job.abort(2, e.getMessage());
            }
        });
    }

    void split(String line, BiConsumer<String, Long> count) {
        for (int start = 0, end = 0, next; end <= line.length(); end += Character.charCount(next)) {
            next = end < line.length() ? line.codePointAt(end) : ' ';
            int type = Character.getType(next);
            boolean mark = type >= Character.NON_SPACING_MARK && type <= Character.COMBINING_SPACING_MARK;
            if (!Character.isLetter(next) && !(mark && end > start)) {
                if (end > start) {
                    count.accept(line.substring(start, end).toLowerCase(Locale.ROOT), 1L);
                }
                start = end + Character.charCount(next);
            }
        }
    }

    List<Count> top(Stream<Count> counts) {
        var best = new TreeSet<>(Comparator.comparingLong((Count c) -> -c.times).thenComparing(Count::word));
        counts.filter(count -> best.add(count) && best.size() > 10).forEach(_ -> best.pollLast());
        return List.copyOf(best);
    }
}

// Prints the ten most frequent words of a UTF-8 file, counted in a hash table that is spread over all ranks and
// updated by remote atomics. A word is a run of Unicode letters, in lower case.
//
//     ./yonder run -n 4 examples/WordCount.java README.md

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;

final class WordCount {
    static final int SHOWN = 10;
    static final long CHUNK_BYTES = 1 << 20;

    void main(String[] arguments) {
        Job.run(job -> {
            if (arguments.length != 1) {
                job.abort(2, "usage: WordCount.java FILE");
            }
            Path path = Path.of(arguments[0]);
            if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
                job.abort(2, path + (Files.exists(path) ? " is not a readable file" : " does not exist"));
            }
            Text text = Text.map(path);
            try (Table table = new Table(job, text)) {
                try {
                    count(job, text, table);
                } catch (UncheckedIOException e) {
                    job.abort(2, path + ": " + e.getMessage());
                }
            }
        });
    }

    /** In each round, every rank counts one chunk of the text by itself and adds the counts to the table. */
    void count(Job job, Text text, Table table) {
        for (long round = 0; round < text.size(); round += job.size() * CHUNK_BYTES) {
            long from = round + job.rank() * CHUNK_BYTES;
            table.add(text.wordsStartingIn(from, from + CHUNK_BYTES));
        }
        Leaders leaders = table.localLeaders();
        if (job.rank() != 0) {
            job.send(0, 0, MemorySegment.ofArray(leaders.toString().getBytes(StandardCharsets.UTF_8)));
            return;
        }
        for (int rank = 1; rank < job.size(); rank++) {
            new String(job.receiveBytes(rank, 0), StandardCharsets.UTF_8)
                    .lines()
                    .forEach(leaders::offer);
        }
        IO.print(leaders);
    }

    /** A word, the byte offset of one place where it stands in the text, and how often it was seen. */
    static final class Word {
        final String letters;
        final long offset;
        long count;

        Word(String letters, long offset) {
            this.letters = letters;
            this.offset = offset;
        }
    }

    /**
     * The hash table. A slot is two longs, a key and a count. A key holds a word's hash in its upper bits and a place of
     * the word in the text in its lower bits. So one compare-and-exchange claims a slot for a word of any length, and
     * words with equal hashes are told apart by reading the text. The hash picks the rank that owns the slot.
     */
    static final class Table implements AutoCloseable {
        static final long SLOT_BYTES = 2 * Long.BYTES;

        final Job job;
        final Text text;
        final long placeMask;
        final long[] claimedAt;
        long slots = 1024;
        Window window;

        Table(Job job, Text text) {
            this.job = job;
            this.text = text;
            placeMask = -1L >>> Long.numberOfLeadingZeros(text.size() | 1);
            claimedAt = new long[job.size()];
            window = Window.allocate(job, slots * SLOT_BYTES);
        }

        /** Collective. All words probe at once, so a network costs one round trip for all of them and not for each. */
        void add(Collection<Word> words) {
            makeRoomFor(words);
            List<Word> unplaced = List.copyOf(words);
            for (long attempt = 0; !unplaced.isEmpty(); attempt++) {
                unplaced = probe(unplaced, attempt);
            }
        }

        /** Tries one slot for each word, and returns those that found another word there. */
        List<Word> probe(List<Word> words, long attempt) {
            List<Request<Long>> claims = new ArrayList<>(words.size());
            for (Word word : words) {
                long key = keyOf(word);
                claims.add(window.compareAndExchangeAsync(ownerOf(key), slotOf(key, attempt), DataType.LONG, 0, key));
            }
            List<Word> unplaced = new ArrayList<>();
            for (int i = 0; i < words.size(); i++) {
                Word word = words.get(i);
                long key = keyOf(word);
                long found = claims.get(i).await();
                if (found == 0) {
                    claimedAt[ownerOf(key)]++;
                }
                if (found == 0 || (hashIn(found) == hashIn(key) && wordOf(found).equals(word.letters))) {
                    window.accumulateLong(ownerOf(key), slotOf(key, attempt) + Long.BYTES, Op.SUM, word.count);
                } else {
                    unplaced.add(word);
                }
            }
            return unplaced;
        }

        /** Grows the table unless every part would stay a quarter empty even if all these words were new. */
        void makeRoomFor(Collection<Word> words) {
            long[] atMost = claimedAt.clone();
            words.forEach(word -> atMost[ownerOf(keyOf(word))]++);
            long fullest = job.allReduceLong(Op.SUM, Arrays.stream(atMost).max().orElseThrow());
            if (fullest <= slots / 4 * 3) {
                return;
            }
            while (fullest > slots / 4 * 3) {
                slots *= 2;
            }
            try (Window old = window) {
                old.fence();
                window = Window.allocate(job, slots * SLOT_BYTES);
                rehash(old.local(), window.local());
                window.fence();
            }
        }

        void rehash(MemorySegment from, MemorySegment to) {
            for (long slot = 0; slot < from.byteSize(); slot += SLOT_BYTES) {
                long key = from.get(JAVA_LONG, slot);
                if (key != 0) {
                    long attempt = 0;
                    while (to.get(JAVA_LONG, slotOf(key, attempt)) != 0) {
                        attempt++;
                    }
                    MemorySegment.copy(from, slot, to, slotOf(key, attempt), SLOT_BYTES);
                }
            }
        }

        /** Collective. Gives the most frequent words in this rank's part. */
        Leaders localLeaders() {
            window.fence();
            MemorySegment part = window.local();
            Leaders leaders = new Leaders();
            for (long slot = 0; slot < part.byteSize(); slot += SLOT_BYTES) {
                long count = part.get(JAVA_LONG, slot + Long.BYTES);
                if (count >= leaders.leastCount()) {
                    leaders.offer(count, wordOf(part.get(JAVA_LONG, slot)));
                }
            }
            return leaders;
        }

        /** Never 0, which marks a free slot. */
        long keyOf(Word word) {
            return hashIn(word.letters.hashCode() * 0x9e3779b97f4a7c15L) | (word.offset + 1);
        }

        long hashIn(long key) {
            return key & ~placeMask;
        }

        String wordOf(long key) {
            return text.wordAt((key & placeMask) - 1);
        }

        int ownerOf(long key) {
            return (int) Math.unsignedMultiplyHigh(hashIn(key), job.size());
        }

        /** A byte offset. Steps of 1, 2, 3 and so on reach every slot, since their number is a power of two. */
        long slotOf(long key, long attempt) {
            long home = Math.unsignedMultiplyHigh(hashIn(key) * job.size(), slots);
            return ((home + attempt * (attempt + 1) / 2) & (slots - 1)) * SLOT_BYTES;
        }

        @Override
        public void close() {
            window.close();
        }
    }

    /** The mapped file. Offsets count bytes; one inside a character stands for the start of the next. */
    static final class Text {
        static final int MOST_CHARACTER_BYTES = 4;

        final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        final MemorySegment bytes;

        Text(MemorySegment bytes) {
            this.bytes = bytes;
        }

        static Text map(Path path) throws IOException {
            try (FileChannel file = FileChannel.open(path)) {
                return new Text(file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), Arena.global()));
            }
        }

        long size() {
            return bytes.byteSize();
        }

        /** Counts the words whose first letter lies in a range. The last may reach far beyond it. */
        Collection<Word> wordsStartingIn(long from, long to) {
            String before = decode(Math.max(0, from - MOST_CHARACTER_BYTES), from);
            boolean inWord = !before.isEmpty() && Character.isLetter(before.codePointBefore(before.length()));
            String chunk = decode(from, to);
            Map<String, Word> words = new HashMap<>();
            long offset = characterStart(from);
            for (int i = 0; i < chunk.length(); ) {
                int character = chunk.codePointAt(i);
                boolean letter = Character.isLetter(character);
                if (letter && !inWord) {
                    long start = offset;
                    int end = endOfWord(chunk, i);
                    String word =
                            end < chunk.length() ? chunk.substring(i, end).toLowerCase(Locale.ROOT) : wordAt(start);
                    words.computeIfAbsent(word, _ -> new Word(word, start)).count++;
                }
                inWord = letter;
                i += Character.charCount(character);
                offset = characterStart(offset + 1);
            }
            return words.values();
        }

        String wordAt(long offset) {
            for (long length = 32; ; length *= 2) {
                String piece = decode(offset, offset + length);
                int end = endOfWord(piece, 0);
                if (end < piece.length() || offset + length >= size()) {
                    return piece.substring(0, end).toLowerCase(Locale.ROOT);
                }
            }
        }

        static int endOfWord(String text, int start) {
            int end = start;
            while (end < text.length() && Character.isLetter(text.codePointAt(end))) {
                end += Character.charCount(text.codePointAt(end));
            }
            return end;
        }

        String decode(long from, long to) {
            long start = characterStart(from);
            ByteBuffer input = ByteBuffer.wrap(
                    bytes.asSlice(start, characterStart(to) - start).toArray(JAVA_BYTE));
            try {
                return decoder.decode(input).toString();
            } catch (CharacterCodingException e) {
                throw new UncheckedIOException("byte " + (start + input.position()) + " is not UTF-8", e);
            }
        }

        /** Skips the bytes 10xxxxxx that continue a character. */
        long characterStart(long offset) {
            long start = Math.min(offset, size());
            long limit = offset == 0 ? 0 : Math.min(offset + MOST_CHARACTER_BYTES - 1, size());
            while (start < limit && (bytes.get(JAVA_BYTE, start) & 0xc0) == 0x80) {
                start++;
            }
            return start;
        }
    }

    /** The most frequent of the words offered, with ties in the order of their code points. */
    static final class Leaders {
        record Entry(long count, String word) {}

        final TreeSet<Entry> entries = new TreeSet<>(
                Comparator.comparingLong(Entry::count).reversed().thenComparing(Entry::word, Leaders::compareWords));

        /** String's own order would put the letters beyond U+FFFF before some that are below it. */
        static int compareWords(String left, String right) {
            for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
                if (left.charAt(i) != right.charAt(i)) {
                    return left.codePointAt(i) - right.codePointAt(i);
                }
            }
            return left.length() - right.length();
        }

        long leastCount() {
            return entries.size() < SHOWN ? 1 : entries.last().count();
        }

        void offer(long count, String word) {
            Entry entry = new Entry(count, word);
            if (entries.size() < SHOWN || entries.comparator().compare(entry, entries.last()) < 0) {
                entries.add(entry);
            }
            if (entries.size() > SHOWN) {
                entries.removeLast();
            }
        }

        /** Takes a line of {@link #toString}. */
        void offer(String line) {
            String[] parts = line.split(" ", 2);
            offer(Long.parseLong(parts[0]), parts[1]);
        }

        @Override
        public String toString() {
            return entries.stream()
                    .map(entry -> entry.count() + " " + entry.word() + "\n")
                    .collect(Collectors.joining());
        }
    }
}

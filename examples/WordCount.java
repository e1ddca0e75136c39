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
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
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
            Text text = new Text(path);
            try (Table table = new Table(job, text)) {
                try {
                    count(job, text, table);
                } catch (UncheckedIOException e) {
                    job.abort(2, path + ": " + e.getMessage());
                }
            }
        });
    }

    /** In each round, every rank counts one chunk by itself. The counts go to the table when a rank has no room for more. */
    void count(Job job, Text text, Table table) {
        Tally tally = new Tally(job.allReduceInt(Op.MIN, Tally.slotsFor(text)));
        for (long round = 0; round < text.size(); round += job.size() * CHUNK_BYTES) {
            if (job.allReduceInt(Op.LOGICAL_OR, tally.isFull() ? 1 : 0) != 0) {
                tally.moveTo(table);
            }
            long from = round + job.rank() * CHUNK_BYTES;
            text.countWordsStartingIn(from, from + CHUNK_BYTES, tally);
        }
        tally.moveTo(table);
        if (job.allReduceInt(Op.LOGICAL_OR, text.composed ? 0 : 1) != 0 && job.rank() == 0) {
            System.err.println("warning: the text is not in Unicode's form NFC. An accent that is a character of its"
                    + " own is no letter, and ends its word; 'uconv -x nfc' joins them.");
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
    record Word(String letters, long offset, long count) {}

    /** A word as it is spelled in a range of a string, and its byte offset in the text. */
    record Occurrence(String source, int start, int end, long offset, int hash) {
        static Occurrence of(String source, int start, int end, long offset) {
            long hash = 0;
            for (int i = start; i < end; i++) {
                hash = (hash + source.charAt(i)) * 0xbf58476d1ce4e5b9L;
            }
            return new Occurrence(source, start, end, offset, (int) (hash >>> Integer.SIZE));
        }
    }

    /**
     * One rank's own counts, by spelling, in bounded memory and with no object for each. A slot is three longs: a
     * count, a place in the text, and a hash above the start of the spelling in {@link #spellings}.
     */
    static final class Tally {
        static final int SLOT_LONGS = 3;
        static final int LETTERS_PER_SLOT = 4;
        static final int HEAP_BYTES_PER_SLOT = 128;
        static final int BATCH_SLOTS = 1 << 16;
        static final char END = ' ';

        final int slots;
        final long[] entries;
        final StringBuilder spellings = new StringBuilder().append(END);
        int used;
        int touched;

        Tally(int slots) {
            this.slots = slots;
            entries = new long[slots * SLOT_LONGS];
        }

        /** A power of two. Words take two bytes or more, so those of one chunk fit in the half that is kept free. */
        static int slotsFor(Text text) {
            long affordable = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_SLOT;
            long most = Math.clamp(affordable, CHUNK_BYTES, 1 << 23);
            return Integer.highestOneBit(Math.clamp(2 * text.size(), 2, (int) most));
        }

        boolean isFull() {
            return used >= slots / 2 || spellings.length() >= slots * LETTERS_PER_SLOT;
        }

        /**
         * Counts a few words. Each misses the cache twice, so a first loop only touches their memory: nothing in it waits
         * for an earlier word, and the processor overlaps the misses.
         */
        void count(List<Occurrence> words) {
            for (Occurrence word : words) {
                touched += spellings.charAt((int) entries[entryOf(word.hash()) + 2]);
            }
            words.forEach(word -> entries[findOrAdd(word)]++);
        }

        int findOrAdd(Occurrence word) {
            for (int slot = word.hash(); ; slot++) {
                int at = entryOf(slot);
                if (entries[at] == 0) {
                    entries[at + 1] = word.offset();
                    entries[at + 2] = ((long) word.hash() << Integer.SIZE) | spellings.length();
                    spellings.append(word.source(), word.start(), word.end()).append(END);
                    used++;
                    return at;
                }
                if (entries[at + 2] >> Integer.SIZE == word.hash() && spells((int) entries[at + 2], word)) {
                    return at;
                }
            }
        }

        int entryOf(int slot) {
            return (slot & (slots - 1)) * SLOT_LONGS;
        }

        boolean spells(int spelling, Occurrence word) {
            int next = spelling;
            for (int i = word.start(); i < word.end(); i++) {
                if (spellings.charAt(next++) != word.source().charAt(i)) {
                    return false;
                }
            }
            return spellings.charAt(next) == END;
        }

        /** Collective, since all ranks have the same number of slots. Leaves this tally empty. */
        void moveTo(Table table) {
            for (int first = 0; first < slots; first += BATCH_SLOTS) {
                table.add(wordsIn(first, Math.min(slots, first + BATCH_SLOTS)));
            }
            Arrays.fill(entries, 0);
            spellings.setLength(1);
            used = 0;
        }

        List<Word> wordsIn(int firstSlot, int endSlot) {
            List<Word> words = new ArrayList<>();
            for (int at = firstSlot * SLOT_LONGS; at < endSlot * SLOT_LONGS; at += SLOT_LONGS) {
                if (entries[at] != 0) {
                    int start = (int) entries[at + 2];
                    String spelling = spellings.substring(start, spellings.indexOf(String.valueOf(END), start));
                    words.add(new Word(spelling.toLowerCase(Locale.ROOT), entries[at + 1], entries[at]));
                }
            }
            return words;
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
        void add(List<Word> words) {
            makeRoomFor(words);
            List<Word> unplaced = words;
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
                if (found == 0 || (hashIn(found) == hashIn(key) && wordOf(found).equals(word.letters()))) {
                    window.accumulateLong(ownerOf(key), slotOf(key, attempt) + Long.BYTES, Op.SUM, word.count());
                } else {
                    unplaced.add(word);
                }
            }
            return unplaced;
        }

        /** Grows the table unless every part would stay a quarter empty even if all these words were new. */
        void makeRoomFor(List<Word> words) {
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
            return hashIn(word.letters().hashCode() * 0x9e3779b97f4a7c15L) | (word.offset() + 1);
        }

        long hashIn(long key) {
            return key & ~placeMask;
        }

        String wordOf(long key) {
            return text.spellingAt((key & placeMask) - 1).toLowerCase(Locale.ROOT);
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
        static final int WORDS_AT_ONCE = 128;

        final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        final MemorySegment bytes;
        boolean composed = true;

        Text(Path path) throws IOException {
            try (FileChannel file = FileChannel.open(path)) {
                bytes = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), Arena.global());
            }
        }

        long size() {
            return bytes.byteSize();
        }

        /** Counts the words whose first letter lies in a range. The last may reach far beyond it. */
        void countWordsStartingIn(long from, long to, Tally tally) {
            String before = decode(Math.max(0, from - MOST_CHARACTER_BYTES), from);
            boolean inWord = !before.isEmpty() && Character.isLetter(before.codePointBefore(before.length()));
            String chunk = decode(from, to);
            composed = composed && Normalizer.isNormalized(chunk, Normalizer.Form.NFC);
            List<Occurrence> words = new ArrayList<>();
            long offset = characterStart(from);
            for (int i = 0; i < chunk.length(); ) {
                int end = endOfWord(chunk, i);
                if (end == i) {
                    end += Character.charCount(chunk.codePointAt(i));
                } else if (i > 0 || !inWord) {
                    words.add(end < chunk.length() ? Occurrence.of(chunk, i, end, offset) : occurrenceAt(offset));
                }
                if (words.size() == WORDS_AT_ONCE) {
                    tally.count(words);
                    words.clear();
                }
                for (; i < end; i++) {
                    offset += bytesOf(chunk.charAt(i));
                }
            }
            tally.count(words);
        }

        Occurrence occurrenceAt(long offset) {
            String spelling = spellingAt(offset);
            return Occurrence.of(spelling, 0, spelling.length(), offset);
        }

        /** Each of two surrogates stands for half of four bytes. */
        static int bytesOf(char unit) {
            return unit < 0x80 ? 1 : unit < 0x800 || Character.isSurrogate(unit) ? 2 : 3;
        }

        String spellingAt(long offset) {
            for (long length = 32; ; length *= 2) {
                String piece = decode(offset, offset + length);
                int end = endOfWord(piece, 0);
                if (end < piece.length() || offset + length >= size()) {
                    return piece.substring(0, end);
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
            return Arrays.compare(
                    left.codePoints().toArray(), right.codePoints().toArray());
        }

        long leastCount() {
            return entries.size() < SHOWN ? 1 : entries.last().count();
        }

        void offer(long count, String word) {
            entries.add(new Entry(count, word));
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

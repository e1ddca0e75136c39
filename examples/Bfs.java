// Breadth-first search of an undirected graph, which prints how many vertices lie at each distance from a source. The
// file is an edge list as SNAP publishes them: two vertex ids a line, and comments that start with #.
//
//     ./yonder run -n 4 examples/Bfs.java com-dblp.ungraph.txt 0

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.Mailbox;
import dev.yonder.data.Op;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

final class Bfs {
    static final long NO_LINE = Long.MAX_VALUE;
    static final int MOST_SHOWN_CHARACTERS = 60;

    /** The ranks deliver edges after this many lines of the file, so that few are under way at once. */
    static final long LINES_PER_ROUND = 1 << 18;

    /** An edge, a comment, both or neither. U+FEFF is the mark that some editors put at the start of a file. */
    static final Pattern LINE = Pattern.compile("\\uFEFF?\\s*+(?:(\\d++)\\s++(\\d++)\\s*+)?(?:#.*)?", Pattern.DOTALL);

    void main(String[] arguments) {
        Job.run(job -> {
            long source = arguments.length == 2 ? parseId(arguments[1]) : -1;
            if (source < 0) {
                job.abort(2, "usage: Bfs.java EDGES SOURCE, where SOURCE is the id of a vertex");
            }
            Path path = Path.of(arguments[0]);
            if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
                job.abort(2, path + (Files.exists(path) ? " is not a readable file" : " does not exist"));
            }
            try (Mailbox mailbox = Mailbox.open(job)) {
                Graph graph = new Loader(job, mailbox, path).load();
                if (job.rank() == ownerOf(source, job) && graph.indexOf(source) < 0) {
                    job.abort(2, "vertex " + source + " is in no edge of " + path);
                }
                search(job, mailbox, graph, source);
            }
        });
    }

    /** A level is one round of the mailbox, so a fast rank's next level cannot mix with this one. */
    static void search(Job job, Mailbox mailbox, Graph graph, long source) {
        BitSet visited = new BitSet();
        if (job.rank() == 0) {
            mailbox.sendLong(ownerOf(source, job), source);
        }
        for (long level = 0; ; level++) {
            IntStream.Builder reached = IntStream.builder();
            mailbox.exchangeLongs((_, id) -> {
                int vertex = graph.indexOf(id);
                if (!visited.get(vertex)) {
                    visited.set(vertex);
                    reached.add(vertex);
                }
            });
            int[] frontier = reached.build().toArray();
            long count = job.allReduceLong(Op.SUM, frontier.length);
            if (count == 0) {
                return;
            }
            if (job.rank() == 0) {
                IO.println("level " + level + ": " + count);
            }
            for (int vertex : frontier) {
                for (int edge = graph.starts[vertex]; edge < graph.starts[vertex + 1]; edge++) {
                    mailbox.sendLong(ownerOf(graph.neighbours[edge], job), graph.neighbours[edge]);
                }
            }
        }
    }

    /** Ids are scrambled first, since their gaps may be multiples of the number of ranks. */
    static int ownerOf(long id, Job job) {
        return (int) Math.unsignedMultiplyHigh(id * 0x9e3779b97f4a7c15L, job.size());
    }

    /** Gives a negative number for anything but an id. */
    static long parseId(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException _) {
            return -1;
        }
    }

    /** A rank's vertices in the order of their ids. The neighbours of vertex v are those from starts[v] to starts[v + 1]. */
    static final class Graph {
        final long[] ids;
        final int[] starts;
        final long[] neighbours;

        Graph(long[] from, long[] to) {
            long[] sorted = from.clone();
            Arrays.sort(sorted);
            starts = IntStream.rangeClosed(0, sorted.length)
                    .filter(edge -> edge == 0 || edge == sorted.length || sorted[edge] != sorted[edge - 1])
                    .toArray();
            ids = new long[starts.length - 1];
            Arrays.setAll(ids, vertex -> sorted[starts[vertex]]);
            neighbours = new long[to.length];
            int[] next = starts.clone();
            for (int edge = 0; edge < from.length; edge++) {
                neighbours[next[indexOf(from[edge])]++] = to[edge];
            }
        }

        /** Negative if this rank has no such vertex. */
        int indexOf(long id) {
            return Arrays.binarySearch(ids, id);
        }
    }

    /** The ranks parse the lines in turn, and send each edge to the owners of both its ends. */
    static final class Loader {
        final Job job;
        final Mailbox mailbox;
        final Path path;
        final LongStream.Builder from = LongStream.builder();
        final LongStream.Builder to = LongStream.builder();
        long badNumber = NO_LINE;
        String badLine = "";

        Loader(Job job, Mailbox mailbox, Path path) {
            this.job = job;
            this.mailbox = mailbox;
            this.path = path;
        }

        Graph load() throws IOException {
            try (BufferedReader lines =
                    new BufferedReader(new InputStreamReader(Files.newInputStream(path), StandardCharsets.UTF_8))) {
                long number = 0;
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    if (++number % job.size() == job.rank() && badNumber == NO_LINE && !sendEdge(line)) {
                        badNumber = number;
                        badLine = line;
                    }
                    if (number % LINES_PER_ROUND == 0) {
                        deliver();
                    }
                }
            }
            deliver();
            return new Graph(from.build().toArray(), to.build().toArray());
        }

        /** Returns whether the line was a good one. */
        boolean sendEdge(String line) {
            Matcher parts = LINE.matcher(line);
            if (!parts.matches()) {
                return false;
            }
            if (parts.group(1) == null) {
                return true;
            }
            long one = parseId(parts.group(1));
            long other = parseId(parts.group(2));
            mailbox.send(ownerOf(one, job), MemorySegment.ofArray(new long[] {one, other}));
            mailbox.send(ownerOf(other, job), MemorySegment.ofArray(new long[] {other, one}));
            return one >= 0 && other >= 0;
        }

        /** Collective. Of the ranks that met a bad line, the one with the earliest ends the job. */
        void deliver() {
            if (job.allReduceLong(Op.MIN, badNumber) == badNumber && badNumber != NO_LINE) {
                String shown = badLine.substring(0, Math.min(badLine.length(), MOST_SHOWN_CHARACTERS))
                        .replaceAll("[\\p{C}&&[^\\t]]", "?");
                job.abort(
                        2, path + ", line " + badNumber + ": '" + shown + "' is not two vertex ids from 0 to 2^63 - 1");
            }
            mailbox.exchange((_, record) -> {
                from.add(record.get(JAVA_LONG, 0));
                to.add(record.get(JAVA_LONG, Long.BYTES));
            });
        }
    }
}

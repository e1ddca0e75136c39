// Breadth-first search of an undirected graph, which prints how many vertices lie at each distance from a source. The
// file is an edge list as they are published, plain or with gzip: each line starts with two vertex ids, which spaces,
// tabs, commas or semicolons separate. Further columns, a header row, and comments that start with # or % are
// passed over.
//
//     ./yonder run -n 4 examples/Bfs.java com-dblp.ungraph.txt 0

import dev.yonder.Job;
import dev.yonder.Mailbox;
import dev.yonder.data.Codec;
import dev.yonder.data.Op;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;

final class Bfs {
    static final long NO_LINE = Long.MAX_VALUE;
    static final int MOST_SHOWN_CHARACTERS = 60;

    /** The ranks deliver edges after this many lines of the file, so that few are under way at once. */
    static final long LINES_PER_ROUND = 1 << 18;

    /** A spreadsheet writes an empty row as separators. Its errors, such as #N/A and #REF!, stand for an id and are no comment. */
    static final Pattern COMMENT =
            Pattern.compile("[\\s,;]*+(?!#N/A|#[A-Z/0]+[!?][\\s,;]++\"?[\\d#])(?:[#%].*)?", Pattern.DOTALL);

    /**
     * A further column must follow the same separator, and a quote must close, so that neither 1,000 2,000 nor "1,000",2 is taken
     * for an edge from 1 to 0. A data frame may write an id as 1.0.
     */
    static final Pattern EDGE = Pattern.compile(
            "\\s*+(\"?)(?<from>\\d++)(?:\\.0)?\\1(?:\\s*+(?<mark>[,;])\\s*+|\\s++)(?<quote>\"?)(?<to>\\d++)(?:\\.0)?\\k<quote>"
                    + "(?:\\s*+(?:[#%].*)?|\\s*+\\k<mark>.*|(?<more>\\s++.*))",
            Pattern.DOTALL);

    /** Two or more names of columns, each of which starts with a letter or a sign such as the colon of ":START_ID". */
    static final Pattern HEADER = Pattern.compile("\\s*+\"?[\\p{L}_:].*[\\s,;]\"?[\\p{L}_:].*", Pattern.DOTALL);

    /** A header such as "id,source,target" says that the first two columns are not the edge. */
    static final Pattern LATER_ENDS = Pattern.compile("(?i)\\w\\W+(source|src|from)\\W+(target|dst|to)\\b");

    static final Codec<Edge> EDGES = Codec.of(Edge.class);

    record Edge(long from, long to) {}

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
        boolean matrixMarket;
        boolean pastPreamble;

        Loader(Job job, Mailbox mailbox, Path path) {
            this.job = job;
            this.mailbox = mailbox;
            this.path = path;
        }

        Graph load() {
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(open(), StandardCharsets.UTF_8))) {
                long number = 0;
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    boolean mine = ++number % job.size() == job.rank();
                    // Some editors put a byte order mark at the start of a file.
                    line = line.startsWith("\uFEFF") ? line.substring(1) : line;
                    if (!isPreamble(line) && mine && badNumber == NO_LINE && !sendEdge(line)) {
                        badNumber = number;
                        badLine = line;
                    }
                    if (number % LINES_PER_ROUND == 0) {
                        deliver();
                    }
                }
            } catch (IOException e) {
                job.abort(2, "cannot read " + path + ": " + e);
            }
            deliver();
            return new Graph(from.build().toArray(), to.build().toArray());
        }

        InputStream open() throws IOException {
            InputStream in = new BufferedInputStream(Files.newInputStream(path));
            in.mark(2);
            boolean gzip = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
            in.reset();
            return gzip ? new GZIPInputStream(in, 1 << 16) : in;
        }

        /** The first line that is no comment may name the columns. In a Matrix Market file it gives the sizes. */
        boolean isPreamble(String line) {
            if (pastPreamble) {
                return false;
            }
            matrixMarket |= line.startsWith("%%MatrixMarket");
            pastPreamble = !COMMENT.matcher(line).matches();
            if (pastPreamble && LATER_ENDS.matcher(line).find()) {
                job.abort(2, path + ": its header has other columns before an edge's two ends, which must come first");
            }
            return !pastPreamble || matrixMarket || HEADER.matcher(line).matches();
        }

        /** Returns whether the line was a good one. */
        boolean sendEdge(String line) {
            Matcher parts = EDGE.matcher(line);
            if (!parts.matches() || (parts.group("mark") != null && parts.group("more") != null)) {
                return COMMENT.matcher(line).matches();
            }
            long one = parseId(parts.group("from"));
            long other = parseId(parts.group("to"));
            mailbox.send(ownerOf(one, job), new Edge(one, other), EDGES);
            mailbox.send(ownerOf(other, job), new Edge(other, one), EDGES);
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
            mailbox.exchange(EDGES, (_, edge) -> {
                from.add(edge.from);
                to.add(edge.to);
            });
        }
    }
}

package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class BfsTest {
    private static final Example BFS = new Example("Bfs");

    @TempDir
    Path folder;

    /** Level L of a hypercube has as many vertices as there are ways to choose L of its dimensions. */
    @ParameterizedTest
    @CsvSource({"1, shm", "3, shm", "2, tcp"})
    void aHypercubeHasBinomialLevels(int ranks, String transport) throws IOException {
        int dimensions = 12;
        long gap = 3_000_000_006L;
        StringBuilder edges = new StringBuilder();
        for (long vertex = 0; vertex < 1 << dimensions; vertex++) {
            for (long bit = 1; bit <= vertex; bit *= 2) {
                if ((vertex & bit) != 0) {
                    edges.append(vertex * gap)
                            .append('\t')
                            .append((vertex ^ bit) * gap)
                            .append('\n');
                }
            }
        }

        assertLevels(
                BFS.lines(ranks, transport, write(edges), 77 * gap),
                1,
                12,
                66,
                220,
                495,
                792,
                924,
                792,
                495,
                220,
                66,
                12,
                1);
    }

    @Test
    void readsCommentsLoopsDuplicatesAndOtherComponents() throws IOException {
        Path file = write("\uFEFF# Undirected graph\r\n# FromNodeId\tToNodeId\r\n5\t5\r\n5 9\r\n9  5 \r\n\r\n"
                + "  0 5\r\n0 9\r\n70 80\r\n9223372036854775807\t9");

        assertLevels(BFS.lines(3, "sim", file, 5), 1, 2, 1);
    }

    @Test
    void readsHeadersSeparatorsFurtherColumnsAndGzip() throws IOException {
        Path file = folder.resolve("edges.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write("% a path\nSource node,Target,Weight\n1,2,0.5\n\"2\"; \"3\"\n,,\n3.0\t4.0\t1082040961\n"
                    .getBytes(StandardCharsets.UTF_8));
        }

        assertLevels(BFS.lines(2, "shm", file, 1), 1, 1, 1, 1);
        assertLevels(BFS.lines(1, "shm", write("\uFEFF%%MatrixMarket matrix coordinate\n2 9 1\n1 2\n"), 1), 1, 1);
    }

    @Test
    void whatOnlyLooksLikeAnEdgeOrACommentIsRefused() throws IOException {
        for (String line : List.of("1,000 2,000", "3,\"1,000\",2", "#N/A\t2")) {
            assertThat(BFS.refusal(write("1 2\n" + line), 1)).contains("line 2: '" + line + "'");
        }
        assertThat(BFS.refusal(write("id,source,target\n0,1,2\n"), 1)).contains("must come first");
    }

    @Test
    void theFirstBadLineIsNamed() throws IOException {
        assertThat(BFS.refusal(write("# edges\n1 2\n\n2 3\n3 x\n4\n"), 1)).contains("edges.txt, line 5: '3 x'");
        assertThat(BFS.refusal(write("1 2\n1 9223372036854775808\n"), 1)).contains("edges.txt, line 2: ");
    }

    @Test
    void badArgumentsGetOneLine() throws IOException {
        assertThat(BFS.refusal(write("1 2\n"), 3)).contains("vertex 3 is in no edge of ");
        assertThat(BFS.refusal(write("1 2\n"), "one")).contains("usage: Bfs.java EDGES SOURCE");
        assertThat(BFS.refusal("absent.txt", 1)).endsWith("absent.txt does not exist");
    }

    private Path write(CharSequence text) throws IOException {
        return Files.writeString(folder.resolve("edges.txt"), text);
    }

    private static void assertLevels(List<String> lines, int... counts) {
        assertThat(lines).hasSize(counts.length);
        for (int level = 0; level < counts.length; level++) {
            assertThat(lines.get(level)).isEqualTo("level " + level + ": " + counts[level]);
        }
    }
}

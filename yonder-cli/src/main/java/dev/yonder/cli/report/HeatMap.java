package dev.yonder.cli.report;

import dev.yonder.internal.observe.meter.CounterSnapshot;
import java.util.Arrays;
import java.util.function.LongFunction;

/** A number for each pair of ranks, as a picture. Above 64 ranks, a cell sums a run of neighbouring ones. */
final class HeatMap {
    private static final int MOST_CELLS = 64;
    private static final int MOST_CELLS_WITH_NUMBERS = 6;
    private static final int MOST_LABELS = 16;
    private static final double SIDE = 384;
    private static final double MARGIN = 44;
    private static final double FAINTEST = 0.1;

    private final int ranks;
    private final int ranksPerCell;
    private final long[][] cells;
    private final double step;
    private final String rows;
    private final LongFunction<String> words;
    private final StringBuilder svg = new StringBuilder();

    private HeatMap(int ranks, String rows, LongFunction<String> words) {
        this.ranks = ranks;
        this.ranksPerCell = Math.ceilDiv(ranks, MOST_CELLS);
        int side = Math.ceilDiv(ranks, ranksPerCell);
        this.cells = new long[side][side];
        this.step = SIDE / side;
        this.rows = rows;
        this.words = words;
    }

    /** Rows are where the bytes came from, whichever rank asked for them. */
    static String ofBytes(Profile profile) {
        HeatMap map = new HeatMap(profile.ranks(), "from", Text::bytes);
        for (CounterSnapshot snapshot : profile.snapshots()) {
            snapshot.tallies().forEach((peer, tally) -> {
                map.add(snapshot.rank(), peer, tally.bytes() - tally.fetchedBytes());
                map.add(peer, snapshot.rank(), tally.fetchedBytes());
            });
        }
        return map.draw("Bytes");
    }

    static String ofOperations(Profile profile) {
        HeatMap map = new HeatMap(profile.ranks(), "by", Text::count);
        for (CounterSnapshot snapshot : profile.snapshots()) {
            snapshot.tallies().forEach((peer, tally) -> map.add(snapshot.rank(), peer, tally.operations()));
        }
        return map.draw("Operations");
    }

    private void add(int row, int column, long value) {
        if (row >= 0 && column >= 0) {
            cells[row / ranksPerCell][column / ranksPerCell] += value;
        }
    }

    private String draw(String title) {
        long most = Arrays.stream(cells).flatMapToLong(Arrays::stream).max().orElse(0);
        svg.append(Text.format("<rect class='ground' width='%.0f' height='%<.0f'/>", SIDE));
        for (int row = 0; row < cells.length; row++) {
            for (int column = 0; column < cells.length; column++) {
                if (cells[row][column] > 0) {
                    drawCell(row, column, most);
                }
            }
        }
        drawAxes();
        return Text.format("""
                <figure><figcaption>%1$s</figcaption>
                <svg role='img' aria-label='%1$s between each two ranks' viewBox='-%2$.0f -%2$.0f %3$.0f %3$.0f'>
                %4$s</svg>
                <div class='ramp'><span>above 0</span><span>%5$s</span><span>%6$s</span></div></figure>
                """, title, MARGIN, SIDE + MARGIN, svg, words.apply(most / 4), words.apply(most));
    }

    /** The square root keeps small flows visible, where a logarithm would hide that one is twice another. */
    private void drawCell(int row, int column, long most) {
        String value = words.apply(cells[row][column]);
        double strength = FAINTEST + (1 - FAINTEST) * Math.sqrt((double) cells[row][column] / most);
        double gap = Math.min(2, step / 12);
        svg.append(Text.format(
                "<rect x='%.1f' y='%.1f' width='%.1f' height='%<.1f' opacity='%.2f'><title>%s %s to %s: %s</title></rect>\n",
                column * step + gap / 2,
                row * step + gap / 2,
                step - gap,
                strength,
                rows,
                name(row),
                name(column),
                value));
        if (cells.length <= MOST_CELLS_WITH_NUMBERS) {
            svg.append(Text.format(
                    "<text class='%s' x='%.1f' y='%.1f'>%s</text>\n",
                    strength > 0.65 ? "strong" : "faint", (column + 0.5) * step, (row + 0.5) * step, value));
        }
    }

    private void drawAxes() {
        int stride = cells.length <= MOST_LABELS ? 1 : cells.length <= 2 * MOST_LABELS ? 4 : 8;
        for (int cell = 0; cell < cells.length; cell += stride) {
            svg.append(Text.format(
                    "<text x='%1$.1f' y='-10'>%2$d</text><text class='row' x='-6' y='%1$.1f'>%2$d</text>\n",
                    (cell + 0.5) * step, cell * ranksPerCell));
        }
        svg.append(Text.format(
                "<text x='%1$.0f' y='-30'>to rank</text><text transform='rotate(-90)' x='-%1$.0f' y='-37'>%2$s rank</text>",
                SIDE / 2, rows));
    }

    private String name(int cell) {
        int first = cell * ranksPerCell;
        int last = Math.min(ranks, first + ranksPerCell) - 1;
        return first == last ? "rank " + first : "ranks " + first + "-" + last;
    }
}

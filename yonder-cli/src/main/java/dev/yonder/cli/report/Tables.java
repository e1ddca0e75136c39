package dev.yonder.cli.report;

import dev.yonder.data.TransferPath;
import dev.yonder.internal.observe.meter.CounterSnapshot;
import dev.yonder.internal.observe.meter.PeerCounters;
import dev.yonder.internal.observe.status.Formatting;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The page's rows of numbers and bars. None of their text is the user's. */
final class Tables {
    /** A job of up to this many ranks gets a table with a row for each rank. A larger one gets a column chart. */
    private static final int MOST_ROWS = 16;

    private static final int MOST_LABELS = 16;

    private Tables() {}

    static String times(Profile profile) {
        if (profile.ranks() > MOST_ROWS) {
            return timeColumns(profile);
        }
        long longest = profile.longestNanos();
        return table(
                "bars",
                List.of("Rank", "", "Computing", "Waiting"),
                profile.snapshots().stream()
                        .map(snapshot -> row(
                                Integer.toString(snapshot.rank()),
                                bar("", Profile.computingNanos(snapshot), longest)
                                        + bar("waiting", snapshot.blockedNanos(), longest),
                                Formatting.time(Profile.computingNanos(snapshot)),
                                Formatting.time(snapshot.blockedNanos()))));
    }

    private static String timeColumns(Profile profile) {
        long longest = Math.max(1, profile.longestNanos());
        double width = 100.0 / profile.ranks();
        StringBuilder html = new StringBuilder("<div class='columns'><b>" + Formatting.time(longest) + "</b>");
        for (CounterSnapshot snapshot : profile.snapshots()) {
            long computing = Profile.computingNanos(snapshot);
            html.append(Text.format(
                    "<div style='left:%.3f%%;width:%.3f%%' title='rank %d: computing %s, waiting %s'>"
                            + "<i style='height:%.1f%%'></i><i class='waiting' style='height:%.1f%%'></i></div>\n",
                    width * (snapshot.rank() + 0.1),
                    width * 0.8,
                    snapshot.rank(),
                    Formatting.time(computing),
                    Formatting.time(snapshot.blockedNanos()),
                    100.0 * computing / longest,
                    100.0 * snapshot.blockedNanos() / longest));
        }
        int stride = 2 * Integer.highestOneBit((profile.ranks() - 1) / MOST_LABELS);
        for (int rank = 0; rank < profile.ranks(); rank += stride) {
            html.append(Text.format("<span style='left:%.3f%%'>%d</span>", width * (rank + 0.5), rank));
        }
        return html.append("</div>").toString();
    }

    static String sizes(PeerCounters total) {
        long most = IntStream.range(0, PeerCounters.SIZE_CLASSES)
                .mapToLong(total::operationsOfSize)
                .max()
                .orElse(0);
        return table(
                "bars",
                List.of("Size", "", "Operations", "Share"),
                IntStream.range(0, Long.SIZE - 1)
                        .filter(size -> total.operationsOfSize(size) > 0)
                        .mapToObj(size -> row(
                                size == 0
                                        ? "0 or 1 B"
                                        : "over " + Text.bytes(1L << (size - 1)) + ", up to " + Text.bytes(1L << size),
                                bar("", total.operationsOfSize(size), most),
                                Text.count(total.operationsOfSize(size)),
                                Text.percent(total.operationsOfSize(size), total.operations()))));
    }

    static String paths(PeerCounters total) {
        return table(
                "bars",
                List.of("Path", "", "Operations", "Bytes"),
                Stream.of(TransferPath.values())
                        .filter(path -> total.operations(path) > 0)
                        .map(path -> row(
                                name(path),
                                bar("", total.bytes(path), total.bytes()),
                                Text.count(total.operations(path)),
                                Text.bytes(total.bytes(path)))));
    }

    private static String name(TransferPath path) {
        return switch (path) {
            case MAPPED -> "Mapped memory";
            case CROSS_MEMORY -> "Read from the sender's memory";
            case DEVICE -> "Network device";
            case EAGER -> "Small and medium messages";
            case STREAMED -> "Large messages, streamed";
            case SERVED -> "Window calls served by the target";
        };
    }

    static String ranks(Profile profile) {
        return table(
                "ranks",
                List.of("Rank", "Computing", "Waiting", "Operations", "Bytes", "Credit stalls", "Recoveries", "Pools"),
                profile.snapshots().stream().map(Tables::rank));
    }

    private static String rank(CounterSnapshot snapshot) {
        PeerCounters total = snapshot.total();
        return row(
                Integer.toString(snapshot.rank()),
                Formatting.time(Profile.computingNanos(snapshot)),
                Formatting.time(snapshot.blockedNanos()),
                Text.count(total.operations()),
                Text.bytes(total.bytes()),
                Text.count(total.creditStalls()),
                Text.count(total.recoveries()),
                Text.bytes(snapshot.poolBytes()));
    }

    private static String table(String style, List<String> heads, Stream<String> rows) {
        return "<div class='scroll'><table class='" + style + "'><tr><th>" + String.join("<th>", heads) + "\n"
                + rows.collect(Collectors.joining()) + "</table></div>\n";
    }

    private static String row(String... cells) {
        return "<tr><td>" + String.join("<td>", cells) + "\n";
    }

    private static String bar(String style, long part, long whole) {
        // Rounded down, so that two bars never outgrow their row.
        return Text.format(
                "<i class='%s' style='width:%.1f%%'></i>", style, Math.floor(1000.0 * part / Math.max(1, whole)) / 10);
    }
}

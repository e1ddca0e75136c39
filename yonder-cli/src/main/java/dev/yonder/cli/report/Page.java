package dev.yonder.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.internal.observe.meter.PeerCounters;
import dev.yonder.internal.observe.status.Formatting;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The report as one HTML file, which has no script and loads nothing. */
final class Page {
    private Page() {}

    static String of(Profile profile) {
        return Text.format(
                """
                <!DOCTYPE html>
                <html lang='en'>
                <meta charset='utf-8'>
                <meta http-equiv='Content-Security-Policy' content="default-src 'none'; style-src 'unsafe-inline'">
                <meta name='viewport' content='width=device-width, initial-scale=1'>
                <title>Yonder report: %1$s</title>
                <style>
                %2$s</style>
                <p class='note'>Yonder report</p>
                <h1>%1$s</h1>
                <dl>%3$s</dl>
                <h2>Hints</h2>
                %4$s
                %5$s</html>
                """,
                Text.escape(profile.program()),
                style(),
                summary(profile),
                hints(Hints.of(profile)),
                profile.snapshots().isEmpty() ? "" : figures(profile));
    }

    private static String summary(Profile profile) {
        PeerCounters total = profile.total();
        return fact("Ranks", Integer.toString(profile.ranks()))
                + fact("Time", Formatting.time(profile.longestNanos()))
                + fact("Waiting", profile.waiting(_ -> true))
                + fact("Moved", Text.bytes(total.bytes()))
                + fact("Operations", Text.count(total.operations()))
                + fact("Exit status", Integer.toString(profile.status()));
    }

    private static String fact(String name, String value) {
        return "<div><dt>" + name + "<dd>" + value + "</div>";
    }

    private static String hints(List<Hints.Hint> hints) {
        if (hints.isEmpty()) {
            return "<p>No straggler, and no slow path in use.</p>";
        }
        return hints.stream()
                .map(hint -> "<li><b>" + Text.escape(hint.title()) + ".</b> " + Text.escape(hint.advice()) + "\n")
                .collect(Collectors.joining("", "<ul>\n", "</ul>"));
    }

    private static String figures(Profile profile) {
        return Text.format(
                """
                <h2>Computing and waiting, by rank</h2>
                <p class='note'><i class='key'></i>Computing: all time outside Yonder's waits, with copies and polling loops.
                <i class='key waiting'></i>Waiting: at least one thread was in such a wait.</p>
                %s
                <h2>Traffic</h2>
                <p class='note'>Point at a cell for its value. A get is an operation by its caller, whose bytes come from the
                other rank.</p>
                <div class='pair'>%s%s</div>
                <h2>Message sizes</h2>
                %s
                <h2>Paths, by bytes</h2>
                %s
                <details><summary>All figures, by rank</summary>
                %s</details>
                """,
                Tables.times(profile),
                HeatMap.ofBytes(profile),
                HeatMap.ofOperations(profile),
                Tables.sizes(profile.total()),
                Tables.paths(profile.total()),
                Tables.ranks(profile));
    }

    private static String style() {
        try (InputStream css = Objects.requireNonNull(Page.class.getResourceAsStream("report.css"))) {
            return new String(css.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the report's style sheet", e);
        }
    }
}

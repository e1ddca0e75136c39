package dev.yonder.cli.report;

import java.util.List;
import java.util.Locale;

/** Numbers and users' text, as the page shows them. */
final class Text {
    private static final List<String> BYTE_UNITS = List.of(" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB");
    private static final List<String> COUNT_UNITS = List.of("", " k", " M", " G", " T", " P", " E");

    private Text() {}

    /** The same in every locale, since CSS and SVG want a point in their numbers. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation is Error Prone's, which is not on the class path.
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    static String bytes(long bytes) {
        return scaled(bytes, 1024, BYTE_UNITS);
    }

    static String count(long count) {
        return scaled(count, 1000, COUNT_UNITS);
    }

    static String percent(long part, long whole) {
        double percent = whole == 0 ? 0 : 100.0 * part / whole;
        return percent > 0 && percent < 1 ? "under 1%" : Math.round(percent) + "%";
    }

    private static String scaled(long number, int step, List<String> units) {
        double value = (double) number;
        int unit = 0;
        for (; value >= step; unit++) {
            value /= step;
        }
        return format(value < 99.95 ? "%.1f" : "%.0f", value).replace(".0", "") + units.get(unit);
    }
}

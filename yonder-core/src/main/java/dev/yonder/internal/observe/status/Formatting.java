package dev.yonder.internal.observe.status;

import java.util.BitSet;
import java.util.Locale;
import java.util.StringJoiner;

/** Times and sets of ranks, as people read them. */
public final class Formatting {
    private Formatting() {}

    public static String time(long nanos) {
        long seconds = nanos / 1_000_000_000;
        if (nanos < 1_000_000) {
            return nanos / 1_000 + " us";
        } else if (seconds == 0) {
            return nanos / 1_000_000 + " ms";
        } else if (seconds < 120) {
            return String.format(Locale.ROOT, "%.1f s", nanos / 1e9);
        }
        return seconds < 7_200
                ? seconds / 60 + " min " + seconds % 60 + " s"
                : seconds / 3_600 + " h " + seconds / 60 % 60 + " min";
    }

    /** As in "rank 3" or "ranks 0-2, 5". */
    public static String ranks(BitSet ranks) {
        StringJoiner text = new StringJoiner(", ", ranks.cardinality() == 1 ? "rank " : "ranks ", "");
        for (int first = ranks.nextSetBit(0); first >= 0; first = ranks.nextSetBit(ranks.nextClearBit(first))) {
            int last = ranks.nextClearBit(first) - 1;
            text.add(last == first ? Integer.toString(first) : first + (last == first + 1 ? ", " : "-") + last);
        }
        return text.toString();
    }

    /** Replaces the characters in a user's text that a terminal would take for commands. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    }
}

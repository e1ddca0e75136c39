package dev.yonder.internal.settings;

import java.util.List;
import java.util.Locale;

/** What values a setting takes, and how they are written. */
record Kind(Form form, long least, long most, String choices) {
    static final Kind TEXT = new Kind(Form.TEXT, 0, 0, "");
    static final Kind DURATION = new Kind(Form.DURATION, 0, Long.MAX_VALUE / 4, "");

    enum Form {
        TEXT,
        CHOICE,
        COUNT,
        BYTES,
        DURATION
    }

    static Kind count(long least, long most) {
        return new Kind(Form.COUNT, least, most, "");
    }

    static Kind bytes(long least, long most) {
        return new Kind(Form.BYTES, least, most, "");
    }

    /** A size, or {@code auto}, which is read as 0. */
    static Kind bytesOrAuto(long least, long most) {
        return new Kind(Form.BYTES, least, most, "auto");
    }

    static Kind choice(String... choices) {
        return new Kind(Form.CHOICE, 0, choices.length - 1, String.join(", ", choices));
    }

    long parse(String text) {
        if (form == Form.BYTES && !text.isEmpty() && text.equals(choices)) {
            return 0;
        }
        long value = switch (form) {
            case TEXT -> 0;
            case CHOICE -> List.of(choices.split(", ")).indexOf(text);
            case COUNT -> Long.parseLong(text);
            case BYTES, DURATION -> scaled(text.toLowerCase(Locale.ROOT));
        };
        if (value < least || value > most) {
            throw new IllegalArgumentException("out of range");
        }
        return value;
    }

    String expectation() {
        return switch (form) {
            case TEXT -> "text";
            case CHOICE -> "one of " + choices;
            case COUNT -> "a whole number from " + least + " to " + most;
            case BYTES ->
                "a size from " + least + " to " + most + " bytes: a whole number, alone or with k, m or g"
                        + (choices.isEmpty() ? "" : "; or " + choices);
            case DURATION -> "a time such as 50us, 20ms, 30s or 5m";
        };
    }

    private long scaled(String text) {
        int digits = 0;
        while (digits < text.length() && Character.isDigit(text.charAt(digits))) {
            digits++;
        }
        String unit = text.substring(digits);
        long scale = form == Form.BYTES ? bytesIn(unit) : nanosIn(unit);
        return Math.multiplyExact(Long.parseLong(text.substring(0, digits)), scale);
    }

    private static long bytesIn(String unit) {
        return switch (unit) {
            case "" -> 1;
            case "k" -> 1L << 10;
            case "m" -> 1L << 20;
            case "g" -> 1L << 30;
            default -> throw new IllegalArgumentException("unknown unit");
        };
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "us" -> 1_000L;
            case "ms" -> 1_000_000L;
            case "s" -> 1_000_000_000L;
            case "m" -> 60_000_000_000L;
            case "h" -> 3_600_000_000_000L;
            default -> throw new IllegalArgumentException("unknown unit");
        };
    }
}

package dev.yonder.internal.observe.meter;

import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * One rank's counters at one moment, and their form as a line of text:
 *
 * <pre>
 * yonder-counters VERSION RANK SIZE LEFT ELAPSED BLOCKED POOL TAKEN TRANSPORTS;PEER COUNT...;PEER COUNT...;end
 * </pre>
 *
 * @param left whether the rank had left the job in good order
 * @param elapsedNanos the time since it joined
 * @param blockedNanos the part of that in which at least one of its threads waited
 * @param transports their names, joined by +
 * @param tallies by job rank; waits for no particular rank stand under -1
 */
public record CounterSnapshot(
        int rank,
        int size,
        boolean left,
        long elapsedNanos,
        long blockedNanos,
        long poolBytes,
        long poolBytesInUse,
        String transports,
        Map<Integer, PeerCounters> tallies) {
    static final int VERSION = 1;

    private static final String START = "yonder-counters " + VERSION + " ";
    private static final String END = ";end";
    private static final int FIELDS = 8;

    public PeerCounters total() {
        return PeerCounters.sum(tallies.values());
    }

    public String toLine() {
        StringJoiner line = new StringJoiner(";", START, END);
        line.add(rank + " " + size + " " + left + " " + elapsedNanos + " " + blockedNanos + " " + poolBytes + " "
                + poolBytesInUse + " " + transports);
        tallies.forEach((peer, tally) -> {
            StringBuilder counts = new StringBuilder().append(peer);
            Arrays.stream(tally.toArray()).forEach(count -> counts.append(' ').append(count));
            line.add(counts);
        });
        return line.toString();
    }

    /** Throws {@link IllegalArgumentException} for a line that is cut short, or of another version. */
    public static CounterSnapshot parse(String line) {
        if (!line.startsWith(START) || !line.endsWith(END)) {
            throw new IllegalArgumentException(
                    "a line of counters must start with '" + START + "' and end with '" + END + "'");
        }
        String[] parts =
                line.substring(START.length(), line.length() - END.length()).split(";", -1);
        String[] fields = parts[0].split(" ", -1);
        if (fields.length != FIELDS) {
            throw new IllegalArgumentException("a line of counters has " + fields.length + " fields, not " + FIELDS);
        }
        Map<Integer, PeerCounters> tallies = new TreeMap<>();
        for (int i = 1; i < parts.length; i++) {
            String[] words = parts[i].split(" ", -1);
            long[] counts = Arrays.stream(words, 1, words.length)
                    .mapToLong(Long::parseLong)
                    .toArray();
            tallies.put(Integer.parseInt(words[0]), new PeerCounters(counts));
        }
        return new CounterSnapshot(
                Integer.parseInt(fields[0]),
                Integer.parseInt(fields[1]),
                Boolean.parseBoolean(fields[2]),
                Long.parseLong(fields[3]),
                Long.parseLong(fields[4]),
                Long.parseLong(fields[5]),
                Long.parseLong(fields[6]),
                fields[7],
                tallies);
    }
}

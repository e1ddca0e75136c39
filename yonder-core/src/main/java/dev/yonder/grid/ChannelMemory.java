package dev.yonder.grid;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Window;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rank's part of the window of a set of channels. The words are at the same offsets on every rank.
 *
 * <pre>
 * for each group of eight channels, five lines of 128 bytes, with a word for each channel in the first three:
 *   0     the last even step that has arrived        written by the source
 *   1     the last odd step that has arrived         written by the source
 *   2     the last step that the target released     written by the target
 *   3, 4  target, source, receive bytes, buffers     four words for each, read by both at set-up
 * then for each channel, the buffer of the even steps and that of the odd ones, each a whole number of lines
 * </pre>
 *
 * <p>The words of one kind change at about the same time, so sharing a cache line saves its reader a miss for each.
 */
final class ChannelMemory {
    /** Two cache lines, which processors fetch as a pair. */
    static final int LINE = 128;

    /** Keeps the sum of all sizes far from overflow. */
    static final long MAX_BYTES = 1L << 40;

    private static final int GROUP = 8;
    private static final int LINES = 5;
    private static final int ENTRY_WORDS = 4;

    /** What a rank tells the two peers of one of its channels. */
    record Entry(int target, int source, long receiveBytes, long buffers) {
        long buffer(int parity) {
            return buffers + parity * padded(receiveBytes);
        }
    }

    private ChannelMemory() {}

    static long bytes(List<Route> routes) {
        return wordBytes(routes.size())
                + routes.stream()
                        .mapToLong(route -> 2 * padded(received(route)))
                        .sum();
    }

    static long arrival(int channel, int parity) {
        return place(channel, parity, 1);
    }

    static long release(int channel) {
        return place(channel, 2, 1);
    }

    static void publish(Window window, List<Route> routes) {
        long buffers = wordBytes(routes.size());
        for (int channel = 0; channel < routes.size(); channel++) {
            Route route = routes.get(channel);
            long[] words = {route.target(), route.source(), received(route), buffers};
            MemorySegment.copy(words, 0, window.local(), JAVA_LONG, entry(channel), words.length);
            buffers += 2 * padded(received(route));
        }
    }

    static Entry read(Window window, int rank, int channel) {
        long[] words = new long[ENTRY_WORDS];
        window.get(rank, entry(channel), MemorySegment.ofArray(words));
        return new Entry((int) words[0], (int) words[1], words[2], words[3]);
    }

    /** Says how the peers' ends of a channel contradict this rank's, if they do. */
    static @Nullable String mismatch(Window window, int channel, Route route) {
        String start = "on channel " + channel + ", rank " + window.rank();
        if (route.target() != Grid.NONE) {
            Entry target = read(window, route.target(), channel);
            if (target.source() != window.rank() || target.receiveBytes() != route.sendBytes()) {
                return start + " sends " + route.sendBytes() + " bytes to rank " + route.target() + ", which expects "
                        + target.receiveBytes() + " bytes from " + name(target.source());
            }
        }
        if (route.source() != Grid.NONE) {
            Entry source = read(window, route.source(), channel);
            if (source.target() != window.rank()) {
                return start + " receives from rank " + route.source() + ", which sends to " + name(source.target());
            }
        }
        return null;
    }

    private static String name(int rank) {
        return rank == Grid.NONE ? "no rank" : "rank " + rank;
    }

    private static long entry(int channel) {
        return place(channel, 3, ENTRY_WORDS);
    }

    private static long place(int channel, int line, int wordsEach) {
        return ((long) (channel / GROUP) * LINES + line) * LINE + (long) (channel % GROUP) * wordsEach * Long.BYTES;
    }

    private static long wordBytes(int channels) {
        return (long) Math.ceilDiv(channels, GROUP) * LINES * LINE;
    }

    private static long received(Route route) {
        return route.source() == Grid.NONE ? 0 : route.receiveBytes();
    }

    private static long padded(long bytes) {
        return (bytes + LINE - 1) & -LINE;
    }
}

package dev.yonder.internal.observe.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What one rank says of itself. Ranks are the job's.
 *
 * @param unlistedThreads how many more threads wait
 * @param conflicts over the locks on this rank's parts of windows
 * @param dead the ranks that it knows to have died
 */
public record RankStatus(
        int rank, List<ThreadActivity> threads, int unlistedThreads, List<Conflict> conflicts, List<Integer> dead) {
    private static final int LONGEST_TEXT_BYTES = 2_000;

    /** One rank waits for a lock that another holds. */
    public record Conflict(int waiter, int holder) {}

    void write(DataOutput out) throws IOException {
        out.writeInt(rank);
        out.writeInt(threads.size());
        for (ThreadActivity activity : threads) {
            writeText(out, activity.thread());
            writeText(out, activity.kind().name());
            writeText(out, activity.awaited());
            out.writeInt(activity.awaitedRank());
            out.writeLong(activity.nanos());
            writeText(out, activity.site().call());
            writeText(out, activity.site().line());
        }
        out.writeInt(unlistedThreads);
        out.writeInt(conflicts.size());
        for (Conflict conflict : conflicts) {
            out.writeInt(conflict.waiter);
            out.writeInt(conflict.holder);
        }
        out.writeInt(dead.size());
        for (int lost : dead) {
            out.writeInt(lost);
        }
    }

    static RankStatus read(DataInput in) throws IOException {
        return new RankStatus(
                in.readInt(),
                readList(in, () -> readActivity(in)),
                in.readInt(),
                readList(in, () -> new Conflict(in.readInt(), in.readInt())),
                readList(in, in::readInt));
    }

    private static ThreadActivity readActivity(DataInput in) throws IOException {
        return new ThreadActivity(
                readText(in),
                ThreadActivity.Kind.valueOf(readText(in)),
                readText(in),
                in.readInt(),
                in.readLong(),
                new CallSite(readText(in), readText(in)));
    }

    /** Reads a count, and so many items. */
    static <T> List<T> readList(DataInput in, Item<T> item) throws IOException {
        List<T> items = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            items.add(item.read());
        }
        return items;
    }

    private static void writeText(DataOutput out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        int length = Math.min(bytes.length, LONGEST_TEXT_BYTES);
        out.writeShort(length);
        out.write(bytes, 0, length);
    }

    private static String readText(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readUnsignedShort()];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }

    interface Item<T> {
        T read() throws IOException;
    }
}

package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Epoch;
import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.contract.Medium;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.LongStream;

/** One rank's view of a zeroed window of any kind, as an array of longs on each member. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
record Scene(Job job, Window window, MemorySegment own, long[] bases) {
    /** On the mixed medium, a ring of three has both a shared-memory and a network step. */
    static final int RANKS = 3;

    private static final int TAG = 7;

    enum Kind {
        ALLOCATED,
        EXPOSED,
        DYNAMIC
    }

    interface Play {
        void run(Scene scene) throws Exception;
    }

    static void onEveryKind(Medium medium, int words, Play play) {
        medium.run(RANKS, job -> playEveryKind(job, WindowOptions.defaults(), words, play));
    }

    static void onEveryKindAndMechanism(Medium medium, int words, Play play) {
        medium.run(RANKS, job -> {
            playEveryKind(job, WindowOptions.defaults(), words, play);
            playEveryKind(job, WindowOptions.defaults().withBulkAtomics(), words, play);
        });
    }

    static void playEveryKind(Job job, WindowOptions options, int words, Play play) throws Exception {
        for (Kind kind : Kind.values()) {
            try (Stage stage = new Stage(job, kind, options, words)) {
                play.run(stage.scene);
                stage.scene.window.fence();
            } catch (AssertionError e) {
                throw new AssertionError("rank " + job.rank() + ", " + kind + " window: " + e.getMessage(), e);
            }
        }
    }

    /** Owns a scene's window. The memory is left to the collector, since closing an arena stops every thread. */
    static final class Stage implements AutoCloseable {
        final Scene scene;

        Stage(Job job, Kind kind, WindowOptions options, int words) {
            MemorySegment memory = Arena.ofAuto().allocate((long) words * Long.BYTES, 16);
            Window window = switch (kind) {
                case ALLOCATED -> Window.allocate(job, memory.byteSize(), options);
                case EXPOSED -> Window.expose(job, memory, options);
                case DYNAMIC -> Window.dynamic(job, options);
            };
            long[] bases = gather(job, kind == Kind.DYNAMIC ? window.attach(memory) : 0);
            scene = new Scene(job, window, kind == Kind.ALLOCATED ? window.local() : memory, bases);
        }

        @Override
        public void close() {
            scene.window.close();
        }
    }

    /** Every member's values, in rank order. */
    static long[] gather(Team team, long... values) {
        long[] all = new long[values.length * team.size()];
        team.allGather(ofArray(values), ofArray(all));
        return all;
    }

    /** Numbers that differ from each other and from those of another salt. */
    static long[] pattern(int count, long salt) {
        return LongStream.range(0, count).map(i -> (salt + 1) * 1_000_003 + i).toArray();
    }

    static long[] filled(int count, long value) {
        long[] words = new long[count];
        Arrays.fill(words, value);
        return words;
    }

    int rank() {
        return job.rank();
    }

    int next() {
        return (rank() + 1) % job.size();
    }

    int previous() {
        return (rank() + job.size() - 1) % job.size();
    }

    /** The offset of a member's word. */
    long at(int member, long index) {
        return bases[member] + index * Long.BYTES;
    }

    long load(int index) {
        return own.getAtIndex(JAVA_LONG, index);
    }

    long[] load(int index, int count) {
        return own.asSlice((long) index * Long.BYTES, (long) count * Long.BYTES).toArray(JAVA_LONG);
    }

    void store(int index, long... values) {
        MemorySegment.copy(values, 0, own, JAVA_LONG, (long) index * Long.BYTES, values.length);
    }

    void put(int member, int index, long... values) {
        window.put(member, at(member, index), values);
    }

    long get(int member, int index) {
        return window.getLong(member, at(member, index));
    }

    long[] get(int member, int index, int count) {
        long[] values = new long[count];
        window.get(member, at(member, index), values);
        return values;
    }

    void accumulate(int member, int index, Op op, long... operands) {
        window.accumulate(member, at(member, index), op, operands);
    }

    long[] getAccumulate(int member, int index, Op op, long... operands) {
        long[] earlier = new long[operands.length];
        window.getAccumulate(member, at(member, index), op, DataType.LONG, ofArray(operands), ofArray(earlier));
        return earlier;
    }

    long fetchAndOp(int member, int index, Op op, long operand) {
        return window.fetchAndOpLong(member, at(member, index), op, operand);
    }

    long compareAndExchange(int member, int index, long expected, long replacement) {
        return window.compareAndExchangeLong(member, at(member, index), expected, replacement);
    }

    /** Adds one to a word by a get and a put, which only a lock makes safe. */
    void increment(int member, int index) {
        put(member, index, get(member, index) + 1);
    }

    /** Runs an access and ends its epoch. */
    static void during(Epoch epoch, Runnable access) {
        try (epoch) {
            access.run();
        }
    }

    /** Sends an empty message, which orders two ranks and completes nothing. */
    void tell(int member) {
        job.send(member, TAG, MemorySegment.NULL);
    }

    void hear(int member) {
        job.receiveBytes(member, TAG);
    }
}

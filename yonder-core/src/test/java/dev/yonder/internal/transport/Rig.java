package dev.yonder.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The started transports of one job, all driven by the test's thread, which so stands in for each engine lock. */
public final class Rig implements AutoCloseable {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long INSPECTION_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final List<TestRank> ranks;
    private long lastInspection = System.nanoTime();

    public Rig(List<? extends Transport> transports) {
        this(transports, rank -> rank.transport().start(rank));
    }

    /** A rig that drives the byte streams beneath the messages. */
    public static Rig ofStreams(List<? extends Transport> transports) {
        return new Rig(transports, TestRank::startStreams);
    }

    private Rig(List<? extends Transport> transports, Consumer<TestRank> start) {
        List<String> addresses = transports.stream().map(Transport::address).toList();
        ranks = transports.stream()
                .map(transport -> new TestRank(transport, addresses::get))
                .toList();
        ranks.forEach(start);
    }

    public static byte[] randomBytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    public static MemorySegment nativeCopy(byte[] bytes) {
        return Arena.ofAuto().allocateFrom(JAVA_BYTE, bytes);
    }

    public TestRank rank(int rank) {
        return ranks.get(rank);
    }

    /** Polls, and now and then inspects, every open rank until the condition holds. */
    @SuppressWarnings("ThreadPriorityCheck") // Yielding only frees a core; no outcome depends on it.
    public void pumpUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long now = System.nanoTime();
            if (now - start > PATIENCE_NANOS) {
                throw new AssertionError("the transports made no end of it");
            }
            boolean inspect = now - lastInspection > INSPECTION_NANOS;
            lastInspection = inspect ? now : lastInspection;
            boolean happened = false;
            for (TestRank rank : ranks) {
                if (!rank.isClosed()) {
                    happened |= rank.transport().poll();
                    happened |= rank.flush();
                    if (inspect) {
                        rank.transport().inspect(now);
                    }
                }
            }
            if (!happened) {
                Thread.yield();
            }
        }
    }

    /** Writes all the bytes, pumping while the link is full. */
    public void write(int from, int to, byte[] bytes) {
        MemorySegment source = nativeCopy(bytes);
        long[] taken = {0};
        pumpUntil(() -> {
            taken[0] += rank(from).offer(to, source, taken[0], bytes.length - taken[0]);
            return taken[0] == bytes.length && !rank(from).hasUnsent();
        });
    }

    /** Writes all the bytes, and pumps until they have arrived. */
    public void transfer(int from, int to, byte[] bytes) {
        int expected = rank(to).receivedBytes(from) + bytes.length;
        write(from, to, bytes);
        pumpUntil(() -> rank(to).receivedBytes(from) >= expected);
    }

    /** Makes every open rank finish, and closes each as soon as it may. */
    public void finishAll() {
        pumpUntil(() -> {
            for (TestRank rank : ranks) {
                if (!rank.isClosed() && rank.transport().finish()) {
                    rank.close();
                }
            }
            return ranks.stream().allMatch(TestRank::isClosed);
        });
    }

    @Override
    public void close() {
        ranks.forEach(TestRank::close);
    }
}

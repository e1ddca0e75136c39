package dev.yonder.simulated;

import static dev.yonder.simulated.Player.expect;
import static dev.yonder.simulated.Player.room;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Epoch;
import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.Comparison;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Chaos exercises on a window of their own, which has a counter and then room for data. */
final class WindowExercises {
    private static final long COUNTER = 0;
    private static final long DATA = Long.BYTES;
    private static final int ROUNDS = 2;

    private WindowExercises() {}

    private static Window open(Player player, int words) {
        long bytes = DATA + (long) words * Long.BYTES;
        return switch (player.choose(4)) {
            case 0 -> Window.expose(player.team(), Arena.ofAuto().allocate(bytes, Long.BYTES));
            case 1 ->
                Window.allocate(player.team(), bytes, WindowOptions.defaults().withBulkAtomics());
            default -> Window.allocate(player.team(), bytes);
        };
    }

    private static void expectOwn(Window window, MemorySegment expected) {
        MemorySegment own = room((int) (expected.byteSize() / Long.BYTES));
        window.get(window.rank(), DATA, own);
        expect(own, expected);
    }

    static void fences(Player player) {
        int words = player.chooseWords();
        Layout packed = Layout.contiguous(DataType.LONG, words);
        Layout spread = Layout.strided(DataType.LONG, words, 1, 1 + player.choose(2));
        MemorySegment data = player.data(player.rank(), 0, words);
        MemorySegment into = room(words);
        try (Window window = open(player, 2 * words)) {
            window.put(player.next(), DATA, spread, data, 0, packed);
            window.fence();
            Request<?> get = window.getAsync(player.rank(), DATA, spread, into, 0, packed);
            get.await();
            expect(into, player.data(player.previous(), 0, words));
            window.get(player.next(), DATA, spread, into, 0, packed);
            expect(into, data);
            window.fence();
        }
    }

    static void atomics(Player player) {
        int words = player.chooseWords();
        int owner = player.choose(player.size());
        try (Window window = open(player, words)) {
            window.accumulate(owner, DATA, Op.SUM, DataType.LONG, player.data(player.rank(), 0, words));
            long ticket = window.fetchAndOpLong(owner, COUNTER, Op.SUM, 1);
            window.fence();
            MemorySegment sum = room(words);
            window.getAsync(owner, DATA, sum).await();
            expect(sum, TeamExercises.sum(player, player.size(), 0, words));
            assertThat(window.compareAndExchangeLong(owner, COUNTER, -1, 0)).isEqualTo(player.size());
            assertThat(player.team().allReduceLong(Op.OR, 1L << ticket)).isEqualTo((1L << player.size()) - 1);
        }
    }

    /** A reader never finds the two copies of the count apart, and no increment is lost. */
    static void locks(Player player) {
        int owner = player.choose(player.size());
        boolean readersLockAll = player.choose(3) == 0;
        try (Window window = open(player, 1)) {
            for (int round = 0; round < ROUNDS; round++) {
                try (Epoch _ = window.lock(owner)) {
                    long count = window.getLong(owner, COUNTER) + 1;
                    window.putLong(owner, COUNTER, count);
                    putSecond(window, owner, count);
                }
                try (Epoch _ = readersLockAll ? window.lockAll() : window.lockShared(owner)) {
                    assertThat(window.getLong(owner, COUNTER)).isEqualTo(window.getLong(owner, DATA));
                }
            }
            window.fence();
            assertThat(window.getLong(owner, COUNTER)).isEqualTo((long) ROUNDS * player.size());
            window.fence();
        }
    }

    /** A put that finds no memory has done nothing, and the lock must not be released with the copies apart. */
    private static void putSecond(Window window, int owner, long count) {
        try {
            window.putLong(owner, DATA, count);
        } catch (OutOfMemoryError e) {
            window.putLong(owner, DATA, count);
        }
    }

    /** A rank whose call fails just closes the window, and its neighbours must notice that. */
    static void epochs(Player player) {
        int words = player.chooseWords();
        try (Window window = open(player, words)) {
            for (int round = 0; round < ROUNDS; round++) {
                window.post(player.previous());
                window.start(player.next());
                window.put(player.next(), DATA, player.data(player.rank(), round, words));
                window.complete();
                window.awaitComplete();
                expectOwn(window, player.data(player.previous(), round, words));
            }
        }
    }

    /** Data goes round the ring, so each rank depends on all before it. */
    static void signals(Player player) {
        int words = player.chooseWords();
        boolean namesWriter = player.choose(2) == 0;
        try (Window window = open(player, words)) {
            Runnable pass =
                    () -> window.put(player.next(), DATA, player.data(player.rank(), 0, words), Signal.add(COUNTER, 1));
            if (player.rank() == 0) {
                pass.run();
            }
            long count = namesWriter
                    ? window.awaitLong(COUNTER, Comparison.AT_LEAST, 1, player.previous())
                    : window.awaitLong(COUNTER, Comparison.AT_LEAST, 1);
            assertThat(count).isOne();
            expectOwn(window, player.data(player.previous(), 0, words));
            if (player.rank() != 0) {
                pass.run();
            }
        }
    }
}

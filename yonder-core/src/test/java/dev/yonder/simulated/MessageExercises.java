package dev.yonder.simulated;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.simulated.Player.expect;
import static dev.yonder.simulated.Player.room;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.ActiveMessage;
import dev.yonder.BufferMessage;
import dev.yonder.LocalBuffer;
import dev.yonder.MessageHandler;
import dev.yonder.Received;
import dev.yonder.RemoteBuffer;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.error.LimitExceededException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Chaos exercises in which each rank sends to the next of a ring. */
final class MessageExercises {
    private static final int BURST = 40;

    private MessageExercises() {}

    static void tagged(Player player) {
        Team team = player.team();
        int[] lengths = IntStream.range(0, 1 + player.choose(12))
                .map(_ -> player.chooseWords())
                .toArray();
        boolean synchronous = player.choose(4) == 0;
        int style = player.choose(3);
        List<Request<?>> sends = new ArrayList<>();
        player.attemptWith(player.next(), () -> {
            for (int i = 0; i < lengths.length; i++) {
                MemorySegment data = player.data(player.rank(), i, lengths[i]);
                sends.add(
                        synchronous
                                ? team.sendSynchronousAsync(player.next(), player.tag(), data)
                                : team.sendAsync(player.next(), player.tag(), data));
            }
        });
        player.attemptWith(player.previous(), () -> {
            for (int i = 0; i < lengths.length; i++) {
                expect(receive(player, style, room(lengths[i])), player.data(player.previous(), i, lengths[i]));
            }
        });
        player.attemptWith(player.next(), () -> Request.awaitAll(sends));
    }

    private static MemorySegment receive(Player player, int style, MemorySegment into) {
        Team team = player.team();
        Received received = switch (style) {
            case 0 -> team.receive(player.previous(), player.tag(), into);
            case 1 -> team.claim(player.previous(), player.tag()).receive(into);
            default -> team.receiveAsync(player.previous(), player.tag(), into).await();
        };
        assertThat(received).isEqualTo(new Received(player.previous(), player.tag(), into.byteSize()));
        return into;
    }

    /** A burst that the receiver's handler sends back, and then a call. */
    static void active(Player player) {
        Team team = player.team();
        MemorySegment question = player.data(player.rank(), 0, player.chooseWords());
        int words = 2 + player.choose(80);
        long[] heard = new long[2];
        MessageHandler handler = message -> {
            if (message.awaitsReply()) {
                message.reply(message.payload());
                return;
            }
            int hops = (int) longAt(message.payload(), 0);
            assertThat(longAt(message.payload(), 1)).isEqualTo(heard[hops]++);
            if (hops == 0) {
                player.attempt(() -> message.send(message.source(), longs(1, heard[0] - 1)));
            }
        };
        try (ActiveMessage bounce = ActiveMessage.register(team, "bounce", handler)) {
            player.attemptWith(player.next(), () -> {
                for (int i = 0; i < BURST; i++) {
                    bounce.send(player.next(), longs(Arrays.copyOf(new long[] {0, i}, i % 8 == 0 ? words : 2)));
                }
                expect(bounce.call(player.next(), question).await(), question);
            });
            team.quiesce();
            assertThat(heard).containsOnly(BURST);
        }
    }

    static void bufferMessages(Player player) {
        int words = player.chooseWords();
        boolean toAll = player.choose(2) == 0;
        boolean posts = player.choose(2) == 0 && !toAll;
        MemorySegment expected = player.data(0, 0, words);
        AtomicInteger tag = new AtomicInteger(BufferMessage.NO_TAG);
        AtomicInteger heard = new AtomicInteger();
        BufferMessage.Handler handler = (source, payload, buffers) -> {
            assertThat(longAt(payload, 0)).isEqualTo(source);
            expect(buffers.getFirst(), expected);
            heard.incrementAndGet();
        };
        try (var store = BufferMessage.register(player.team(), "store", (_, _, _, _) -> tag.get(), handler)) {
            if (posts) {
                store.post(0, room(words));
                tag.set(0);
            }
            if (toAll) {
                player.attempt(() -> store.broadcast(longs(player.rank()), expected));
            } else {
                player.attemptWith(player.next(), () -> store.send(player.next(), longs(player.rank()), expected));
            }
            player.team().quiesce();
            assertThat(heard).hasValue(toAll ? player.size() - 1 : 1);
        }
    }

    /** The next rank reads this rank's buffer, and then writes it. */
    static void remoteBuffers(Player player) {
        Team team = player.team();
        int words = player.chooseWords();
        try (LocalBuffer own = buffer(team, (long) words * Long.BYTES)) {
            own.memory().copyFrom(player.data(player.rank(), 0, words));
            player.attemptWith(player.next(), () -> team.send(player.next(), player.tag(), own.descriptor()));
            player.attemptWith(player.previous(), () -> {
                MemorySegment descriptor = MemorySegment.ofArray(team.receiveBytes(player.previous(), player.tag()));
                RemoteBuffer remote = RemoteBuffer.of(team, descriptor);
                MemorySegment into = room(words);
                remote.get(into);
                expect(into, player.data(player.previous(), 0, words));
                remote.put(player.data(player.rank(), 1, words));
            });
            player.attemptWith(player.next(), () -> {
                Request.awaitAll(own.nextGet(player.next()), own.nextPut(player.next()));
                expect(own.memory(), player.data(player.next(), 1, words));
            });
        }
    }

    private static LocalBuffer buffer(Team team, long bytes) {
        try {
            return LocalBuffer.allocate(team, bytes);
        } catch (LimitExceededException e) {
            assertThat(e).hasMessageContaining("yonder.buffer.pool");
            return LocalBuffer.expose(team, Arena.ofAuto().allocate(bytes));
        }
    }
}

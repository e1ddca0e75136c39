package dev.yonder.simulated;

import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.simulated.Player.expect;
import static dev.yonder.simulated.Player.room;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Mailbox;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Chaos exercises in which a whole team takes part. */
final class TeamExercises {
    private static final Reduction SUM = Reduction.of(Op.SUM, DataType.LONG);

    private TeamExercises() {}

    static void headCount(Team team) {
        assertThat(team.allReduceLong(Op.SUM, team.rank() + 1)).isEqualTo(team.size() * (team.size() + 1L) / 2);
    }

    static void collectives(Player player) {
        for (int i = 0; i < 3; i++) {
            collective(player, player.choose(player.size()), player.chooseWords());
        }
    }

    private static void collective(Player player, int root, int words) {
        Team team = player.team();
        int self = player.rank();
        boolean isRoot = self == root;
        MemorySegment own = player.data(self, 0, words);
        MemorySegment one = room(words);
        MemorySegment all = room(words * player.size());
        switch (player.choose(9)) {
            case 0 -> {
                team.broadcast(root, isRoot ? one.copyFrom(own) : one);
                expect(one, player.data(root, 0, words));
            }
            case 1 -> {
                Request<?> barrier = team.barrierAsync();
                Request.awaitAll(team.allReduceAsync(SUM, own, one), barrier);
                expect(one, sum(player, player.size(), 0, words));
            }
            case 2 -> {
                team.reduce(root, SUM, own, one);
                expect(one, isRoot ? sum(player, player.size(), 0, words) : one);
            }
            case 3 -> {
                team.scan(SUM, own, one);
                expect(one, sum(player, self + 1, 0, words));
            }
            case 4 -> {
                team.gather(root, own, all);
                expect(all, isRoot ? blocks(player, words, rank -> player.data(rank, 0, words)) : all);
            }
            case 5 -> {
                team.allGather(own, all);
                expect(all, blocks(player, words, rank -> player.data(rank, 0, words)));
            }
            case 6 -> {
                team.scatter(root, blocks(player, words, rank -> player.data(self, rank, words)), one);
                expect(one, player.data(root, self, words));
            }
            case 7 -> {
                team.allToAll(blocks(player, words, rank -> player.data(self, rank, words)), all);
                expect(all, blocks(player, words, rank -> player.data(rank, self, words)));
            }
            default -> {
                team.reduceScatter(SUM, blocks(player, words, rank -> player.data(self, rank, words)), one);
                expect(one, sum(player, player.size(), self, words));
            }
        }
    }

    /** The sum of the words of the first ranks. */
    static MemorySegment sum(Player player, int ranks, int number, int words) {
        long[] sum = new long[words];
        for (int rank = 0; rank < ranks; rank++) {
            long[] share = player.words(rank, number, words);
            Arrays.setAll(sum, i -> sum[i] + share[i]);
        }
        return longs(sum);
    }

    private static MemorySegment blocks(Player player, int words, IntFunction<MemorySegment> block) {
        MemorySegment all = room(words * player.size());
        for (int rank = 0; rank < player.size(); rank++) {
            all.asSlice((long) rank * words * Long.BYTES).copyFrom(block.apply(rank));
        }
        return all;
    }

    static void split(Player player) {
        int colors = 1 + player.choose(2);
        int color = player.rank() % colors;
        try (Team part = player.team().split(color, -player.rank())) {
            assertThat(part.size()).isEqualTo(Math.ceilDiv(player.size() - color, colors));
            headCount(part);
        }
    }

    static void mailbox(Player player) {
        try (Mailbox mailbox = Mailbox.open(player.team())) {
            for (int round = 0; round < 2; round++) {
                mailRound(player, mailbox, round, player.chooseWords());
            }
        }
    }

    private static void mailRound(Player player, Mailbox mailbox, int round, int words) {
        for (int rank = 0; rank < player.size(); rank++) {
            mailbox.send(rank, player.data(player.rank(), round + rank, words));
        }
        int[] next = {0};
        long total = mailbox.exchange((source, record) -> {
            assertThat(source).isEqualTo(next[0]++);
            expect(record, player.data(source, round + player.rank(), words));
        });
        assertThat(next[0]).isEqualTo(player.size());
        assertThat(total).isEqualTo((long) player.size() * player.size());
    }
}

package dev.yonder.internal.protocol.zerocopy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.protocol.team.Members;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RelayTreeTest {
    @Test
    void reachesEveryRankOnceAndEntersEachHostOnce() {
        Random random = new Random(1);
        for (int size = 1; size < 60; size++) {
            int[] hosts = random.ints(size, 0, 1 + random.nextInt(size)).toArray();
            int root = random.nextInt(size);
            List<Integer> reached = new ArrayList<>(List.of(root));
            List<Integer> entered = new ArrayList<>(List.of(hosts[root]));
            for (int i = 0; i < reached.size(); i++) {
                int rank = reached.get(i);
                for (int child : treeAt(rank, root, hosts).children()) {
                    assertThat(treeAt(child, root, hosts).parent()).isEqualTo(rank);
                    reached.add(child);
                    if (hosts[child] != hosts[rank]) {
                        entered.add(hosts[child]);
                    }
                }
            }
            assertThat(reached).hasSize(size).doesNotHaveDuplicates();
            assertThat(entered)
                    .hasSize((int) IntStream.of(hosts).distinct().count())
                    .doesNotHaveDuplicates();
        }
    }

    private static RelayTree treeAt(int rank, int root, int[] hosts) {
        return RelayTree.broadcast(new Members(0, rank, hosts.length), root, other -> hosts[other]);
    }
}

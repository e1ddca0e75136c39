// Counts the nodes of an unbalanced tree, which is known only as it is searched. As in the binomial trees of the UTS
// benchmark, a node's hash decides whether it has children, so a few of the root's subtrees hold nearly all the work.
//
//     ./yonder run -n 4 examples/TreeSearch.java 2000

import dev.yonder.Job;
import dev.yonder.collection.TaskPool;
import dev.yonder.data.Codec;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

final class TreeSearch {
    static final int CHILDREN = 8;

    /** Just under one child on average, so that the tree is finite and its subtrees differ greatly. */
    static final double FERTILE = 0.124875;

    record Node(long seed, int children) {}

    void main(String[] arguments) {
        Job.run(job -> {
            if (arguments.length != 1 || !arguments[0].matches("\\d{1,7}")) {
                job.abort(2, "usage: TreeSearch.java CHILDREN, the root's number of children, below 10 million");
            }
            List<Node> roots = job.rank() == 0 ? List.of(new Node(42, Integer.parseInt(arguments[0]))) : List.of();
            MessageDigest hash = MessageDigest.getInstance("SHA-256");
            long[] visited = {0};
            long start = System.nanoTime();
            TaskPool.run(job, Codec.of(Node.class), roots, (node, spawn) -> {
                visited[0]++;
                for (int i = 0; i < node.children; i++) {
                    spawn.accept(child(hash, node, i));
                }
            });
            double seconds = (System.nanoTime() - start) / 1e9;
            long[] shares = job.gather(0, visited);
            if (job.rank() == 0) {
                IO.println(Arrays.stream(shares).sum() + " nodes");
                System.out.printf(Locale.ROOT, "in %.2f s; the ranks visited %s%n", seconds, Arrays.toString(shares));
            }
        });
    }

    Node child(MessageDigest hash, Node parent, int index) {
        byte[] name = ByteBuffer.allocate(12).putLong(parent.seed).putInt(index).array();
        ByteBuffer digest = ByteBuffer.wrap(hash.digest(name));
        long seed = digest.getLong();
        return new Node(seed, Integer.toUnsignedLong(digest.getInt()) < FERTILE * 0x1p32 ? CHILDREN : 0);
    }
}

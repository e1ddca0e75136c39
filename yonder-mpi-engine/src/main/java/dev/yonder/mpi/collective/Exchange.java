package dev.yonder.mpi.collective;

import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.error.DeadlockException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A collective as messages straight between ranks, which lets a receiver name more items than its sender. Every argument is
 * checked before the first message is posted.
 */
final class Exchange {
    private record Block(int rank, int tag, Items items) {}

    private final Team team;
    private final List<Block> receives = new ArrayList<>();
    private final List<Block> sends = new ArrayList<>();

    Exchange(Team team) {
        this.team = team;
    }

    void receive(int rank, int tag, Data data) {
        receives.add(new Block(rank, tag, data.room()));
    }

    void send(int rank, int tag, Items items) {
        sends.add(new Block(rank, tag, items));
    }

    /**
     * Posts everything, and waits if asked to.
     *
     * @param copies whether a block may arrive where another is sent from
     * @param last runs once the messages are over
     */
    Operation run(boolean waits, boolean copies, @Nullable Runnable last) {
        List<MemorySegment> outgoing = new ArrayList<>(sends.size());
        for (Block block : sends) {
            outgoing.add(copies ? block.items.copy() : block.items.source());
        }
        List<Request<Received>> arrivals = new ArrayList<>(receives.size());
        List<Request<?>> all = new ArrayList<>(receives.size() + sends.size());
        try {
            for (Block block : receives) {
                arrivals.add(block.items.receiveAsync(team, block.rank, block.tag));
            }
            all.addAll(arrivals);
            for (int i = 0; i < sends.size(); i++) {
                all.add(team.sendAsync(sends.get(i).rank, sends.get(i).tag, outgoing.get(i)));
            }
            Transfer transfer = Transfer.of(all, () -> settle(arrivals, last));
            if (waits) {
                transfer.finish();
            }
            return transfer;
        } catch (RuntimeException e) {
            // The program takes its buffer back when the call throws.
            arrivals.forEach(Request::cancel);
            breakIfGivenUp(team, e);
            throw e;
        }
    }

    /** The peers have not given the call up, so a repeated one would meet their next. Closing the team also ends their waits. */
    static void breakIfGivenUp(Team team, RuntimeException cause) {
        if (cause instanceof WaitInterruptedException || cause instanceof DeadlockException) {
            team.close();
        }
    }

    private void settle(List<Request<Received>> arrivals, @Nullable Runnable last) {
        for (int i = 0; i < arrivals.size(); i++) {
            receives.get(i).items.settle(arrivals.get(i).await().bytes());
        }
        if (last != null) {
            last.run();
        }
    }
}

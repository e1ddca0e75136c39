package dev.yonder.mpi.collective;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Reduction;
import dev.yonder.mpi.comm.Channel.Pattern;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One reduction on an intercommunicator: a group combines its items at its first rank, which sends the result across. */
final class CrossReduction {
    private final Context context;
    private final boolean waits;
    private final Reduction reduction;
    private final Team across;
    private final int tag;
    private final List<Request<?>> requests = new ArrayList<>();
    private final List<Runnable> endings = new ArrayList<>();

    CrossReduction(Context context, boolean waits, Reduction reduction) {
        this.context = context;
        this.waits = waits;
        this.reduction = reduction;
        across = context.channel().messages();
        tag = context.channel().nextTag(Pattern.REDUCTION);
    }

    /** Keeps a rank that has no part in a call in step with the others. */
    static Operation skip(Context context) {
        // The others could not make the team once this rank had freed the communicator.
        context.channel().messages();
        context.channel().nextTag(Pattern.REDUCTION);
        return Transfer.DONE;
    }

    /** The root's side of a reduction to one rank. */
    Operation receive(Items into) {
        expect(into, into.bytes(), 0);
        return end();
    }

    /** The other group's side of a reduction to one rank. */
    Operation contribute(Items sent, int root) {
        combine(sent, root, root + 1);
        return end();
    }

    /** Gives each rank its range of the other group's result. */
    Operation swap(Items sent, Items into, long offset) {
        expect(into, sent.bytes(), offset);
        combine(sent, 0, context.peers());
        return end();
    }

    private void expect(Items into, long bytes, long offset) {
        MemorySegment result = Buffers.scratch(bytes);
        requests.add(across.receiveAsync(context.firstPeer(), tag, result));
        endings.add(() -> into.unpack(result, offset, into.bytes()));
    }

    private void combine(Items sent, int firstReceiver, int endOfReceivers) {
        Team group = context.ownGroup();
        MemorySegment result = group.rank() == 0 ? sent.scratch() : MemorySegment.NULL;
        Request<?> combined = group.reduceAsync(0, reduction, sent.source(), result);
        requests.add(combined);
        if (group.rank() != 0) {
            return;
        }
        Supplier<List<Request<?>>> forward = () -> IntStream.range(firstReceiver, endOfReceivers)
                .<Request<?>>mapToObj(peer -> across.sendAsync(context.firstPeer() + peer, tag, result))
                .toList();
        if (waits) {
            await(combined::await);
            requests.addAll(forward.get());
        } else {
            // The result goes on while the program does something else. It is a copy, so nobody need wait for its
            // sends.
            CompletableFuture<?> forwarded = combined.toFuture().thenApply(_ -> forward.get());
            endings.add(forwarded::join);
        }
    }

    private Operation end() {
        Transfer transfer = Transfer.of(requests, () -> endings.forEach(Runnable::run));
        if (waits) {
            await(transfer::finish);
        }
        return transfer;
    }

    private void await(Runnable wait) {
        try {
            wait.run();
        } catch (RuntimeException e) {
            Exchange.breakIfGivenUp(across, e);
            throw e;
        }
    }
}

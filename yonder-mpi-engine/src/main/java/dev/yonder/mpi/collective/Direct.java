package dev.yonder.mpi.collective;

import dev.yonder.mpi.comm.Channel.Pattern;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.data.Parts;
import dev.yonder.mpi.request.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The collectives that move data, as messages straight between each sender and each of its peers. */
record Direct(Context context, boolean waits) {
    private Exchange exchange() {
        return new Exchange(context.channel().messages());
    }

    /** Gives the caller's place among its own peers, which in an intercommunicator it has not. */
    private int self() {
        return context.isInter() ? -1 : context.team().rank();
    }

    /** The root's own block stays where it is if nothing is given to send. */
    Operation gather(@Nullable Data sent, Parts into, int root) {
        Role role = Role.of(context, root);
        Exchange exchange = exchange();
        int tag = context.channel().nextTag(Pattern.GATHER);
        if (role == Role.PEER) {
            exchange.send(
                    context.firstPeer() + root,
                    tag,
                    Objects.requireNonNull(sent).items());
        }
        for (int peer = 0; role == Role.ROOT && peer < context.peers(); peer++) {
            if (peer != self()) {
                exchange.receive(context.firstPeer() + peer, tag, into.part(peer));
            }
        }
        // The own block goes first, since another may arrive where it lies.
        if (role == Role.ROOT && self() >= 0 && sent != null) {
            copying(sent, into.part(root)).run();
        }
        return exchange.run(waits, false, null);
    }

    /** The root's own block stays where it is if there is nothing to receive it. */
    Operation scatter(Parts sent, @Nullable Data into, int root) {
        Role role = Role.of(context, root);
        Exchange exchange = exchange();
        int tag = context.channel().nextTag(Pattern.SCATTER);
        if (role == Role.PEER) {
            exchange.receive(context.firstPeer() + root, tag, Objects.requireNonNull(into));
        }
        for (int peer = 0; role == Role.ROOT && peer < context.peers(); peer++) {
            if (peer != self()) {
                exchange.send(context.firstPeer() + peer, tag, sent.part(peer).items());
            }
        }
        // The own block goes last, since its place may be where another is sent from.
        return exchange.run(
                waits, false, role == Role.ROOT && self() >= 0 && into != null ? copying(sent.part(root), into) : null);
    }

    private static Runnable copying(Data sent, Data data) {
        Items from = sent.items();
        Items into = data.room();
        into.requireRoomFor(from.bytes());
        return () -> into.unpack(from.source(), 0, from.bytes());
    }

    @SuppressWarnings("ReferenceEquality") // Equal buffers are not the same memory.
    Operation allToAll(Parts sent, Parts into) {
        Exchange exchange = exchange();
        int tag = context.channel().nextTag(Pattern.ALL_TO_ALL);
        boolean oneBuffer = false;
        for (int step = 0; step < context.peers(); step++) {
            // Ranks start with different peers, so that all do not send to the same one at once.
            int peer = (context.ownGroup().rank() + step) % context.peers();
            Data outgoing = sent.part(peer);
            Data incoming = into.part(peer);
            exchange.receive(context.firstPeer() + peer, tag, incoming);
            exchange.send(context.firstPeer() + peer, tag, outgoing.items());
            oneBuffer |= outgoing.buffer() != null && outgoing.buffer() == incoming.buffer();
        }
        return exchange.run(waits, oneBuffer, null);
    }
}

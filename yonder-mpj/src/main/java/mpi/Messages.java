package mpi;

import dev.yonder.Job;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.message.PointToPoint;
import dev.yonder.mpi.message.SendMode;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import dev.yonder.mpj.ElementSizes;
import dev.yonder.mpj.ObjectMessages;
import org.jspecify.annotations.Nullable;

/** Sends and receives with MPJ Express's ranks and tags, of primitives or of objects. */
final class Messages {
    private final ObjectMessages objects;
    private final ElementSizes sizes;

    /** Is collective. */
    Messages(Job job) {
        objects = new ObjectMessages(job);
        sizes = new ElementSizes(job);
    }

    /** Notes a message for the receiver's probes, and gives the engine's tag. The engine refuses a bad rank afterwards. */
    private int announce(Context context, Data data, Datatype type, int rank, int tag) {
        int carried = Numbers.sendTagIn(tag);
        if (rank >= 0 && rank < context.peers()) {
            boolean hasObjects = Datatype.hasObjects(type);
            sizes.note(
                    context.heldTeam().jobRank(context.firstPeer() + rank),
                    carried,
                    hasObjects
                            ? ObjectMessages.noticeBytes(data)
                            : data.count() * data.type().map().layout().bytes(),
                    hasObjects ? ElementSizes.OBJECTS : type.base.bytes);
        }
        return carried;
    }

    void send(Context context, SendMode mode, Data data, Datatype type, int rank, int tag) {
        context.checked();
        if (Datatype.hasObjects(type)) {
            startSend(context, mode, data, type, rank, tag).finish();
        } else {
            PointToPoint.send(context, mode, data, Numbers.rankIn(rank), announce(context, data, type, rank, tag));
        }
    }

    Operation startSend(Context context, SendMode mode, Data data, Datatype type, int rank, int tag) {
        int carried = announce(context, data, type, rank, tag);
        return Datatype.hasObjects(type)
                ? objects.startSend(context, mode, data, Numbers.rankIn(rank), carried)
                : PointToPoint.startSend(context, mode, data, Numbers.rankIn(rank), carried);
    }

    Status receive(Context context, Data data, Datatype type, int rank, int tag) {
        int source = Numbers.rankIn(rank);
        int carried = Numbers.receiveTagIn(tag);
        return new Status(
                Datatype.hasObjects(type)
                        ? objects.startReceive(context.checked(), data, source, carried, true)
                                .finish()
                        : PointToPoint.receive(context, data, source, carried),
                type);
    }

    Operation startReceive(Context context, Data data, Datatype type, int rank, int tag) {
        return Datatype.hasObjects(type)
                ? objects.startReceive(context, data, Numbers.rankIn(rank), Numbers.receiveTagIn(tag), false)
                : PointToPoint.startReceive(context, data, Numbers.rankIn(rank), Numbers.receiveTagIn(tag));
    }

    /** The two may use the same items. */
    Status sendAndReceive(
            Context context,
            Data sent,
            Datatype sentType,
            int target,
            int sendTag,
            Data into,
            Datatype type,
            int rank,
            int tag) {
        context.checked();
        if (Datatype.hasObjects(sentType) || Datatype.hasObjects(type)) {
            // One side is a copy, so the two cannot disturb each other.
            Operation sending = startSend(context, SendMode.STANDARD, sent, sentType, target, sendTag);
            try {
                return receive(context, into, type, rank, tag);
            } finally {
                sending.finish();
            }
        }
        int carried = announce(context, sent, sentType, target, sendTag);
        return new Status(
                PointToPoint.sendAndReceive(
                        context,
                        sent,
                        Numbers.rankIn(target),
                        carried,
                        into,
                        Numbers.rankIn(rank),
                        Numbers.receiveTagIn(tag)),
                type);
    }

    Status probe(Context context, int rank, int tag) {
        return probed(context, PointToPoint.probe(context, Numbers.rankIn(rank), Numbers.receiveTagIn(tag)));
    }

    @Nullable
    Status tryProbe(Context context, int rank, int tag) {
        Outcome found = PointToPoint.tryProbe(context, Numbers.rankIn(rank), Numbers.receiveTagIn(tag));
        return found == null ? null : probed(context, found);
    }

    private Status probed(Context context, Outcome found) {
        Status status = new Status(found, null);
        if (found.bytes() > 0) {
            int sender = context.team().jobRank(context.firstPeer() + found.source());
            int size = sizes.of(sender, found.tag(), found.bytes());
            status.count = switch (size) {
                case ElementSizes.UNKNOWN -> MPI.UNDEFINED;
                case ElementSizes.OBJECTS -> status.Get_count(MPI.OBJECT);
                default -> Numbers.countOut(found.bytes() / size);
            };
            status.numEls = status.count;
        }
        return status;
    }
}

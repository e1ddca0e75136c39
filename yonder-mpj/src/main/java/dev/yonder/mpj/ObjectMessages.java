package dev.yonder.mpj;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.message.PointToPoint;
import dev.yonder.mpi.message.SendMode;
import dev.yonder.mpi.process.Ranks;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import dev.yonder.mpi.request.Transfer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Messages of objects, whose length no receiver can know. What the program's receive matches is a notice. The serialized
 * objects follow on a team of their own, under a tag that the notice names.
 *
 * <pre>
 * | magic number | the sender's rank in the job | the tag | one unused byte for each object |
 * </pre>
 *
 * The notice's length thus tells a probe the number of objects, and a receive with too low a count is truncated.
 */
public final class ObjectMessages {
    private static final int MAGIC = 0x594f424a;
    private static final int HEADER_BYTES = 3 * Integer.BYTES;
    /** A larger message waits for its receive, which bounds the copies that a fast sender keeps. */
    private static final int LARGEST_UNASKED_BYTES = 128 << 10;

    private final Team parcels;
    private final AtomicInteger sent = new AtomicInteger();

    public ObjectMessages(Job job) {
        parcels = job.keyed("mpj objects");
    }

    /** Counts the objects of a message, given the length of its notice. */
    public static long objectsIn(long bytes) {
        return Math.max(0, bytes - HEADER_BYTES);
    }

    /** Gives the length of the notice for some objects. */
    public static int noticeBytes(Data data) {
        return Math.addExact(HEADER_BYTES, data.packedBytes());
    }

    public Operation startSend(Context context, SendMode mode, Data data, int rank, int tag) {
        if (rank == Ranks.PROC_NULL) {
            return Transfer.over(Outcome.EMPTY);
        }
        byte[] parcel = Serial.write(data);
        int number = sent.getAndIncrement() & Integer.MAX_VALUE;
        ByteBuffer notice = ByteBuffer.allocate(noticeBytes(data))
                .putInt(MAGIC)
                .putInt(parcels.rank())
                .putInt(number);
        boolean waits = mode == SendMode.STANDARD && parcel.length > LARGEST_UNASKED_BYTES;
        Operation noticed = PointToPoint.startSend(
                context, waits ? SendMode.SYNCHRONOUS : mode, Serial.bytesOf(notice.array()), rank, tag);
        var _ = parcels.sendAsync(
                context.heldTeam().jobRank(context.firstPeer() + rank), number, MemorySegment.ofArray(parcel));
        return noticed;
    }

    /** Receives. The objects are read by the thread that completes the operation. */
    public Operation startReceive(Context context, Data data, int rank, int tag, boolean awaitedAtOnce) {
        if (rank == Ranks.PROC_NULL) {
            return Transfer.over(Outcome.FROM_NOBODY);
        }
        ByteBuffer notice = ByteBuffer.allocate(noticeBytes(data));
        Arrival arrival = new Arrival(
                PointToPoint.startReceive(context, Serial.bytesOf(notice.array()), rank, tag), notice, data);
        Request<?> noticed = awaitedAtOnce ? null : arrival.blocker();
        if (noticed != null) {
            // A parcel that lay untaken until the program waits would keep its sender's credit, and block later sends.
            var _ = noticed.toFuture().thenRun(arrival::parcel);
        }
        return arrival;
    }

    /** Once the notice is there, the parcel comes with no help from the sender's program, so this counts as over. */
    private final class Arrival implements Operation {
        private final Operation noticed;
        private final ByteBuffer notice;
        private final Data data;
        private byte @Nullable [] parcel;
        private boolean read;

        Arrival(Operation noticed, ByteBuffer notice, Data data) {
            this.noticed = noticed;
            this.notice = notice;
            this.data = data;
        }

        synchronized byte[] parcel() {
            if (parcel == null) {
                Checks.require(notice.getInt(0) == MAGIC, ErrorClass.TYPE, "the message was not sent as MPI.OBJECT");
                parcel = parcels.receiveBytes(notice.getInt(Integer.BYTES), notice.getInt(2 * Integer.BYTES));
            }
            return parcel;
        }

        @Override
        public boolean test() {
            return noticed.test();
        }

        @Override
        public @Nullable Request<?> blocker() {
            return noticed.blocker();
        }

        @Override
        public Outcome finish() {
            Outcome outcome = noticed.finish();
            if (!outcome.cancelled() && !read) {
                read = true;
                Serial.read(parcel(), data);
            }
            return outcome;
        }

        @Override
        public void cancel() {
            noticed.cancel();
        }

        @Override
        public void abandon(Runnable afterwards) {
            noticed.abandon(() -> {
                try {
                    finish();
                } finally {
                    afterwards.run();
                }
            });
        }
    }
}

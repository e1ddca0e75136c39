package dev.yonder.mpi.file;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.error.WaitInterruptedException;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One gathered access. The ranks trade their small runs with aggregators, which read or write the file in large ones. In step k of
 * a round each rank deals with the aggregator k ranks above it and serves the rank k below, so three buffers of a stripe's size
 * are enough for any number of ranks.
 */
final class TwoPhaseIo implements AutoCloseable {
    private static final int PIECES_TAG = 0;
    private static final int DATA_TAG = 1;

    private final Collective call;
    private final Team team;
    private final Disk disk;
    private final Stripes stripes;
    private final Access access;
    private final Round round;
    private final Scratch.Buffer stripeBuffer;
    private final Scratch.Buffer myData;
    private final Scratch.Buffer theirData;
    private final Pieces myPieces = new Pieces();
    private final Pieces theirPieces = new Pieces();
    private final BitSet filled = new BitSet();
    /** The first position that lies beyond the file's end, if a read has met one. */
    private long reached;

    TwoPhaseIo(Collective call, Disk disk, Scratch scratch, Stripes stripes, Access access) {
        this.call = call;
        this.team = call.team();
        this.disk = disk;
        this.stripes = stripes;
        this.access = access;
        round = new Round(team, stripes, access);
        stripeBuffer = scratch.buffer(stripes.stripeBytes());
        myData = scratch.buffer(stripes.stripeBytes());
        theirData = scratch.buffer(stripes.stripeBytes());
        reached = access.end();
    }

    /** Gives the number of bytes. A rank whose disk fails serves the round to its end, and the next stops on all ranks. */
    long run() {
        for (long offset = stripes.firstOffset(); offset != Round.DONE; ) {
            offset = round.start(offset, call.hasFailed());
            if (offset == Round.FAILED) {
                break;
            } else if (access.writes()) {
                writeRound();
            } else {
                readRound();
            }
        }
        return reached - access.start();
    }

    private void writeRound() {
        filled.clear();
        for (int step = 0; step < team.size(); step++) {
            int aggregator = (team.rank() + step) % team.size();
            int client = Math.floorMod(team.rank() - step, team.size());
            Pieces pieces = tradePieces(aggregator, client);
            long bytes = round.bytesAt(aggregator);
            MemorySegment data =
                    bytes == 0 ? MemorySegment.NULL : access.source(round.positionAt(aggregator), bytes, myData, false);
            if (step > 0) {
                MemorySegment into =
                        round.bytesOf(client) == 0 ? MemorySegment.NULL : theirData.first(round.bytesOf(client));
                tradeWritten(aggregator, data, client, into);
                data = into;
            }
            if (round.bytesOf(client) > 0) {
                pieces.scatter(data, stripe());
                pieces.mark(filled);
            }
        }
        call.attempt(this::writeFilledRuns);
    }

    /** Holes are left alone. Reading them to write one run could undo what another process writes there meanwhile. */
    private void writeFilledRuns() {
        for (int start = filled.nextSetBit(0); start >= 0; ) {
            int end = filled.nextClearBit(start);
            disk.write(round.stripeOf(team.rank()) + start, stripe().asSlice(start, end - start));
            start = filled.nextSetBit(end);
        }
    }

    private void readRound() {
        long held = readStripe();
        for (int step = 0; step < team.size(); step++) {
            int aggregator = (team.rank() + step) % team.size();
            int client = Math.floorMod(team.rank() - step, team.size());
            Pieces pieces = tradePieces(aggregator, client);
            boolean serves = round.bytesOf(client) > 0;
            MemorySegment reply = MemorySegment.NULL;
            if (serves) {
                pieces.gather(stripe(), theirData.first(round.bytesOf(client)));
                reply = theirData.first(pieces.bytesBelow(held));
            }
            long position = round.positionAt(aggregator);
            long bytes = round.bytesAt(aggregator);
            long arrived = reply.byteSize();
            if (step > 0) {
                MemorySegment into =
                        bytes == 0 ? MemorySegment.NULL : access.destination(position, bytes, myData, false);
                arrived = tradeRead(serves, client, reply, aggregator, into);
                access.deliver(position, into, arrived, myData);
            } else if (arrived > 0) {
                access.payload().unpack(position - access.start(), reply);
            }
            if (arrived < bytes) {
                reached = Math.min(reached, position + arrived);
            }
        }
    }

    /** Reads what is wanted of this rank's stripe, and gives the place in the stripe at which the data ends. */
    private long readStripe() {
        long first = round.firstWanted();
        long[] held = {0};
        if (first != Round.DONE) {
            long skipped = first - round.stripeOf(team.rank());
            MemorySegment into = stripe().asSlice(skipped, round.endWanted() - first);
            call.attempt(() -> held[0] = skipped + disk.read(first, into));
        }
        return held[0];
    }

    private MemorySegment stripe() {
        return stripeBuffer.first(stripes.stripeBytes());
    }

    /** Tells an aggregator of this rank's pieces in its stripe, and gives a client's pieces in this rank's. */
    private Pieces tradePieces(int aggregator, int client) {
        long bytes = round.bytesAt(aggregator);
        if (bytes > 0) {
            myPieces.describe(access.view(), round.positionAt(aggregator), bytes, round.stripeOf(aggregator));
        }
        if (client == team.rank()) {
            return myPieces;
        }
        Request<?> sent = bytes > 0 ? team.sendAsync(aggregator, PIECES_TAG, myPieces.message()) : null;
        if (round.bytesOf(client) > 0) {
            theirPieces.receive(team, client, PIECES_TAG);
        }
        if (sent != null) {
            Grace.await(sent);
        }
        return theirPieces;
    }

    /** The data may be the program's, so its send blocks: only a blocking call gives its memory back when it is interrupted. */
    private void tradeWritten(int aggregator, MemorySegment data, int client, MemorySegment into) {
        Request<?> arriving = into.byteSize() > 0 ? team.receiveAsync(client, DATA_TAG, into) : null;
        beside(arriving, () -> {
            try {
                if (data.byteSize() > 0) {
                    team.send(aggregator, DATA_TAG, data);
                }
            } catch (WaitInterruptedException e) {
                // The message goes on from a copy, and the next wait sees the interrupt status.
            }
            return 0;
        });
    }

    /** Here the destination may be the program's, so the receive blocks. Gives the number of bytes that arrived. */
    private long tradeRead(boolean serves, int client, MemorySegment reply, int aggregator, MemorySegment into) {
        return beside(
                serves ? team.sendAsync(client, DATA_TAG, reply) : null,
                () -> into.byteSize() == 0
                        ? 0
                        : Grace.get(
                                        () -> team.receive(aggregator, DATA_TAG, into),
                                        limit -> team.receive(aggregator, DATA_TAG, into, limit))
                                .bytes());
    }

    /** Takes a step while a request uses {@link #theirData}, and then waits for that request. */
    private long beside(@Nullable Request<?> request, LongSupplier step) {
        if (request == null) {
            return step.getAsLong();
        }
        try {
            long result = step.getAsLong();
            Grace.await(request);
            return result;
        } catch (RuntimeException | Error e) {
            if (!request.cancel()) {
                theirData.leaveTo(request.toFuture());
            }
            throw e;
        }
    }

    @Override
    public void close() {
        stripeBuffer.close();
        myData.close();
        theirData.close();
    }
}

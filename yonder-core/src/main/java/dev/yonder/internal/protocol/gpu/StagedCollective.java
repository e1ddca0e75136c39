package dev.yonder.internal.protocol.gpu;

import dev.yonder.data.Blocks;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.gpu.GpuContext.Direction;
import dev.yonder.internal.protocol.collective.Call;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.gpu.Streams.Marker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A collective on GPU buffers. It runs the ordinary collective on a copy in host memory, so it matches members that
 * pass host memory and gives the same bits. The source is read before the destination is written, so the two may
 * overlap in any way.
 */
public final class StagedCollective {
    private static final long LINE_BYTES = 64;

    private final Engine engine;
    private final Collectives team;
    private final @Nullable GpuRegion source;
    private final @Nullable GpuRegion destination;
    private final @Nullable Blocks written;
    private final MirrorPool mirrors;
    private final Loan mirror;
    private final MemorySegment hostSource;
    private final MemorySegment hostDestination;
    private final Call call;
    private final Collective kind;
    private final List<Marker> markers = new ArrayList<>(2);

    /**
     * Checks the arguments. The caller then runs or starts it.
     *
     * @param source null if this member gives nothing
     * @param destination null if this member gets nothing
     * @param written the parts of the destination that the call writes, or null for all
     */
    public StagedCollective(
            Engine engine,
            Collectives team,
            @Nullable GpuRegion source,
            @Nullable GpuRegion destination,
            @Nullable Blocks written,
            BiFunction<MemorySegment, MemorySegment, Call> onHost) {
        this.engine = engine;
        this.team = team;
        this.source = source;
        this.destination = destination;
        this.written = written;
        if (destination != null) {
            destination.checkWritable();
        }
        long sourceBytes = source == null ? 0 : source.bytes();
        long destinationBytes = destination == null ? 0 : destination.bytes();
        long destinationOffset = Math.ceilDiv(sourceBytes, LINE_BYTES) * LINE_BYTES;
        this.mirrors = Objects.requireNonNull(source != null ? source : destination).gpu.mirrors;
        this.mirror = mirrors.take(destinationOffset + destinationBytes);
        this.hostSource = mirror.memory().asSlice(0, sourceBytes);
        this.hostDestination = mirror.memory().asSlice(destinationOffset, destinationBytes);
        try {
            this.call = onHost.apply(hostSource, hostDestination);
            this.kind = call.kind();
            mark(source);
            mark(destination);
        } catch (RuntimeException | Error e) {
            free();
            throw e;
        }
    }

    private void mark(@Nullable GpuRegion region) {
        if (region != null) {
            markers.add(region.mark());
        }
    }

    /** Makes the call and waits for it. */
    public void run() {
        try {
            HandlerThread.refuse("a collective");
            breakingTheTeam(this::readSource);
            team.run(call);
            breakingTheTeam(this::writeDestination);
        } finally {
            free();
        }
    }

    /**
     * Runs a GPU copy, and breaks the team if it fails. Otherwise the other members would wait for this rank, or
     * continue without it.
     */
    private void breakingTheTeam(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            team.abandon(kind, e);
            throw e;
        }
    }

    /** Gives the call its place in the team's order now. It is held there until its source has reached the host. */
    public Completion<?> start() {
        Started started = new Started();
        try {
            team.start(call.hold());
        } catch (RuntimeException | Error e) {
            free();
            throw e;
        }
        engine.run(() -> {
            started.whenOver(this::free);
            started.fork(this::readAndRelease);
            call.whenOver(() -> {
                if (call.failure() == null) {
                    started.forkLast(() -> breakingTheTeam(this::writeDestination));
                } else {
                    started.settle(call.failure());
                }
            });
        });
        return started;
    }

    private void readAndRelease() {
        Throwable thrown = null;
        try {
            readSource();
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        Throwable failure = thrown;
        engine.run(() -> call.release(failure));
    }

    private void readSource() {
        markers.forEach(Marker::await);
        if (source != null) {
            source.copyNow(Direction.TO_HOST, hostSource);
        }
    }

    private void writeDestination() {
        if (destination == null) {
            return;
        }
        long from = 0;
        long to = written == null ? destination.bytes() : 0;
        for (int rank = 0; written != null && rank < written.count(); rank++) {
            // Blocks that follow each other are one copy.
            if (written.bytes(rank) > 0 && written.offset(rank) != to) {
                write(destination, from, to);
                from = written.offset(rank);
                to = from;
            }
            to += written.bytes(rank);
        }
        write(destination, from, to);
    }

    private void write(GpuRegion into, long from, long to) {
        into.slice(from, to - from).copyNow(Direction.TO_DEVICE, hostDestination.asSlice(from, to - from));
    }

    private void free() {
        markers.forEach(Marker::close);
        mirrors.giveBack(mirror);
    }

    private final class Started extends StagedOperation.Plain {
        Started() {
            super(StagedCollective.this.engine);
        }

        @Override
        public String describe() {
            return hasSteps() ? "its GPU's part in a collective" : call.describe();
        }

        @Override
        public Need need() {
            return hasSteps() ? Need.TRANSFER : call.need();
        }

        @Override
        public int awaitedRank() {
            return hasSteps() ? NOBODY : call.awaitedRank();
        }
    }
}

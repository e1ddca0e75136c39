package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Reducer;
import dev.yonder.data.Reduction;
import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.memory.reduce.Reductions;
import dev.yonder.internal.protocol.collective.Schedule.Await;
import dev.yonder.internal.protocol.collective.Schedule.Combine;
import dev.yonder.internal.protocol.collective.Schedule.Copy;
import dev.yonder.internal.protocol.collective.Schedule.Receive;
import dev.yonder.internal.protocol.collective.Schedule.Send;
import dev.yonder.internal.protocol.collective.Schedule.Step;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Follows a schedule, on whichever thread drives progress. Once it is over, it touches no buffer. Under the engine lock. */
final class Execution extends Operation {
    /** Local work frees the engine lock this often. Every predefined element divides it. */
    private static final long SLICE_BYTES = 1 << 20;

    private final Pipeline pipeline;
    private final Engine engine;
    private final List<Step> steps;
    private final Transfers transfers;
    private final boolean attended;
    private int next;
    private long stepBytesDone;
    private boolean begun;
    private boolean paused;
    private volatile @Nullable Runnable userWork;

    /** A call is attended if its caller waits in {@link #attend}. */
    Execution(Pipeline pipeline, Schedule schedule, boolean attended) {
        this.pipeline = pipeline;
        this.engine = pipeline.engine;
        this.steps = schedule.finish();
        this.transfers = new Transfers(pipeline, this);
        this.attended = attended;
        whenOver(() -> {
            transfers.abandon();
            schedule.release(failure() == null);
        });
    }

    void begin() {
        if (!begun) {
            begun = true;
            advance();
        }
    }

    /** Takes a parcel, if a receive waits for it. */
    boolean offer(Parcel parcel) {
        if (!transfers.awaits(parcel.source())) {
            return false;
        }
        try {
            transfers.accept(parcel);
        } catch (IllegalStateException arenaClosed) {
            giveUp(arenaClosed);
        }
        advance();
        return true;
    }

    void advance() {
        try {
            while (!isOver() && !paused && next < steps.size() && perform(steps.get(next))) {
                next++;
            }
        } catch (IllegalStateException arenaClosed) {
            giveUp(arenaClosed);
        }
        if (next == steps.size() && !isOver()) {
            pipeline.sequence.exit(this);
            succeed();
        }
    }

    /** Tells whether the next step may follow. */
    private boolean perform(Step step) {
        return switch (step) {
            case Send(int rank, MemorySegment data) -> {
                transfers.send(pipeline.members.jobRank(rank), data);
                yield true;
            }
            case Receive(int rank, MemorySegment into) -> {
                transfers.receive(pipeline.members.jobRank(rank), into);
                yield true;
            }
            case Await() -> transfers.isIdle();
            case Copy copy -> transfers.isIdle() && copySlice(copy);
            case Combine combine -> transfers.isIdle() && combineSlice(combine);
        };
    }

    private boolean copySlice(Copy step) {
        Segments.copyApart(step.from(), stepBytesDone, step.into(), stepBytesDone, sliceOf(step.into()));
        return endSlice(step.into());
    }

    private boolean combineSlice(Combine step) {
        return switch (step.reduction()) {
            case Reduction.Predefined(var op, var type) -> {
                long at = stepBytesDone;
                Reductions.reduce(op, type, step.left(), at, step.right(), at, step.into(), at, sliceOf(step.into()));
                yield endSlice(step.into());
            }
            case Reduction.Custom custom -> {
                handOut(() -> runReducer(custom.reducer(), step));
                yield false;
            }
        };
    }

    private long sliceOf(MemorySegment whole) {
        return Math.min(SLICE_BYTES, whole.byteSize() - stepBytesDone);
    }

    private boolean endSlice(MemorySegment whole) {
        stepBytesDone += sliceOf(whole);
        if (stepBytesDone == whole.byteSize()) {
            stepBytesDone = 0;
            return true;
        }
        paused = true;
        engine.later(this::resume);
        return false;
    }

    private void resume() {
        paused = false;
        advance();
    }

    private void handOut(Runnable work) {
        paused = true;
        if (attended) {
            userWork = work;
        } else {
            Thread.ofVirtual().name("yonder-reducer-" + engine.rank()).start(work);
        }
    }

    /** With no lock. The operands are temporaries, so the call can fail meanwhile and still free its buffers. */
    private void runReducer(Reducer reducer, Combine step) {
        try {
            reducer.reduce(step.left(), step.right());
        } catch (Throwable e) {
            RuntimeException cause = e instanceof RuntimeException unchecked
                    ? unchecked
                    : new YonderException("a reducer threw " + e, e);
            engine.run(() -> giveUp(cause));
            return;
        }
        engine.run(() -> {
            if (engine.isRunning()) {
                next++;
                resume();
            }
        });
    }

    /** Waits for the end, with no lock, and runs the user's reducer when it is due. */
    void attend() {
        Wait workOrEnd = new Wait() {
            @Override
            public boolean isOver() {
                return userWork != null || Execution.this.isOver();
            }

            @Override
            public String describe() {
                return Execution.this.describe();
            }

            @Override
            public int awaitedRank() {
                return Execution.this.awaitedRank();
            }
        };
        while (!isOver()) {
            engine.waiting().await(workOrEnd);
            Runnable work = userWork;
            userWork = null;
            if (work != null) {
                work.run();
            }
        }
    }

    /** Fails the call for a cause of this rank's own, and on the other members too. */
    void giveUp(RuntimeException cause) {
        if (!isOver()) {
            pipeline.sequence.giveUp(this, cause);
        }
    }

    @Override
    void forEachAwaited(IntConsumer action) {
        if (!isOver()) {
            transfers.forEachAwaited(action);
        }
    }
}

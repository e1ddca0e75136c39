package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Reducer;
import dev.yonder.data.Reduction;
import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.SpareBuffers;
import dev.yonder.internal.protocol.collective.Step.Action;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Plans a call some batches at a time, and executes the steps. The {@link Execution} ensures that one thread at a time uses it.
 * It takes the engine lock itself where a step needs it. It never waits, but returns at a step that cannot run yet.
 */
final class Interpreter {
    /**
     * An async call releases the engine lock after this much local work. It is a multiple of every predefined element's
     * size.
     */
    private static final long SLICE_BYTES = 1 << 20;

    /** Further batches are planned ahead until there are this many steps, so that most large calls have one plan too. */
    private static final int STEPS_PLANNED_AHEAD = 768;

    /**
     * Mapping slots and giving them back takes as long as a few hundred small calls by messages. So a team that the program makes
     * takes them only once its calls add up to this weight. A call weighs its extent and {@link #CALL_WEIGHT}, on which all agree.
     */
    private static final long WEIGHT_BEFORE_SLOTS = 512 << 10;

    private static final long CALL_WEIGHT = 16 << 10;

    private static final long NOTHING = -1;
    private static final long TRANSFERS = -2;
    private static final long LOSS = -3;
    private static final int LOCAL_RANK_BITS = 16;

    private final Engine engine;
    private final Members members;
    private final CallSequence sequence;
    private final Transfers transfers;
    private final SlotPool pool;
    private final Schedule schedule;
    private final Buffers buffers;
    private final PlanCache planCache = new PlanCache();

    private Hosts hosts;
    private @Nullable Planner planner;
    private @Nullable SlotSetup setup;
    private @Nullable Slots slots;
    private long weightUntilSlots;
    private long batch;
    private boolean hasMoreBatches;
    private int next;
    private int end;
    private long stepBytesDone;
    private long sliceBytesDone;
    private @Nullable Runnable chore;

    /**
     * What the next step waits for: NOTHING, TRANSFERS, LOSS, or a post, as
     * {@code round << LOCAL_RANK_BITS | localRank}. Any thread reads it.
     */
    private volatile long awaited = NOTHING;

    Interpreter(
            Engine engine,
            Members members,
            CallSequence sequence,
            Transfers transfers,
            SpareBuffers scratch,
            SlotPool pool) {
        this.engine = engine;
        this.members = members;
        this.sequence = sequence;
        this.transfers = transfers;
        this.pool = pool;
        this.schedule = new Schedule(engine.settings().eagerBytes());
        this.buffers = new Buffers(scratch);
        this.hosts = Hosts.separate(members.size());
        this.weightUntilSlots = members.isMadeByProgram() ? WEIGHT_BEFORE_SLOTS : CALL_WEIGHT;
    }

    void place(Hosts known) {
        hosts = known;
    }

    void begin(Call call) {
        batch = 0;
        stepBytesDone = 0;
        sliceBytesDone = 0;
        buffers.open(call);
        if (weightUntilSlots > 0 || call.copiesSource) {
            planPrelude(call);
        } else {
            nextPlan(call);
        }
    }

    /** Plans the steps that precede the call's own: copying an overlapping source, and setting up the slots. */
    private void planPrelude(Call call) {
        boolean takesSlots = isTimeForSlots(call);
        if (takesSlots) {
            planner = null;
            planCache.clear();
        }
        Plan prelude = planCache.spare();
        schedule.begin(prelude, false);
        if (call.copiesSource) {
            buffers.replaceSource();
            schedule.copy(Schedule.ORIGINAL, Schedule.SOURCE, call.source.bytes());
        }
        if (takesSlots) {
            planSetup();
        }
        hasMoreBatches = true;
        follow(prelude, call);
    }

    private boolean isTimeForSlots(Call call) {
        if (weightUntilSlots <= 0) {
            return false;
        }
        weightUntilSlots -= CALL_WEIGHT + Math.max(0, call.extent);
        return weightUntilSlots <= 0;
    }

    /** Plans the steps in which each host's members agree on their slots. */
    private void planSetup() {
        Group hostMembers = hosts.hostMembers(members.rank());
        if (hostMembers.size() > 1 && hostMembers.size() < 1 << LOCAL_RANK_BITS) {
            setup = new SlotSetup(pool, hostMembers);
            setup.plan(schedule);
        }
    }

    private Planner newPlanner() {
        if (setup != null) {
            slots = setup.slots(engine, members);
        }
        if (slots != null) {
            buffers.useSlots(slots.memory());
        }
        return new Planner(schedule, members, hosts, slots);
    }

    /** Does steps until one must wait or the call has failed, and tells whether all are done. */
    boolean advance(Call call, boolean blocking) {
        boolean done = false;
        while (!call.isOver()) {
            if (next < end) {
                if (!perform(call, schedule.step(next), blocking)) {
                    break;
                }
                next++;
            } else if (hasMoreBatches) {
                nextPlan(call);
            } else if (call.arrays != null) {
                if (!beginSecondStage(call, call.arrays, blocking)) {
                    break;
                }
            } else {
                done = true;
                break;
            }
        }
        wakeSleepers();
        if (done) {
            buffers.settle();
        }
        return done;
    }

    /** Tells whether the call can go on. It cannot while another thread makes long arrays for an async one. */
    private boolean beginSecondStage(Call call, UnevenArrays<?> arrays, boolean blocking) {
        if (!arrays.isAllocated()) {
            wakeSleepers();
            if (!blocking && arrays.blocks().extent() > SLICE_BYTES) {
                chore = arrays::allocate;
                return false;
            }
            arrays.allocate();
        }
        call.arrays = null;
        if (arrays.follows()) {
            arrays.arrange(call, buffers);
            batch = 0;
            nextPlan(call);
        } else {
            arrays.emptyCells();
        }
        return true;
    }

    private void wakeSleepers() {
        if (slots != null) {
            slots.wakeSleepers();
        }
    }

    private void nextPlan(Call call) {
        Plan known = batch == 0 && !call.hasBlocks ? planCache.find(call, variant(call)) : null;
        hasMoreBatches = false;
        follow(known != null ? known : planBatches(call), call);
    }

    private long variant(Call call) {
        return PlanCache.variant(call, slots != null && slots.isCounted());
    }

    private void follow(Plan plan, Call call) {
        next = plan.first;
        end = plan.end;
        buffers.reserve(plan.scratchBytes, !call.commutes());
    }

    private Plan planBatches(Call call) {
        if (planner == null) {
            planner = newPlanner();
        }
        long variant = variant(call);
        boolean fromStart = batch == 0;
        Plan plan = planCache.spare();
        schedule.begin(plan, !call.commutes());
        do {
            hasMoreBatches = planner.plan(call, batch++);
            schedule.endBatch();
        } while (hasMoreBatches && plan.end - plan.first < STEPS_PLANNED_AHEAD);
        if (fromStart && !hasMoreBatches && !call.hasBlocks) {
            planCache.keep(call, variant);
        }
        return plan;
    }

    /** Tells whether the next step may follow. */
    private boolean perform(Call call, Step step, boolean blocking) {
        Action action = step.action;
        if (action == Action.COPY || action == Action.COMBINE) {
            return work(call, step, blocking);
        } else if (action == Action.OPEN_ROUND) {
            return openRound(Objects.requireNonNull(slots), step, blocking);
        } else if (action == Action.POST) {
            Objects.requireNonNull(slots).post(call);
        } else if (action == Action.AWAIT_POST) {
            return awaitPost(call, Objects.requireNonNull(slots), step.peer, blocking);
        } else if (action == Action.SEND || action == Action.RECEIVE) {
            startTransfers(call);
        } else if (action == Action.AWAIT_TRANSFERS) {
            return transfers.haveSucceeded() || stopFor(TRANSFERS);
        } else {
            return performRare(call, step, blocking);
        }
        return true;
    }

    private boolean stopFor(long need) {
        awaited = need;
        return false;
    }

    private boolean work(Call call, Step step, boolean blocking) {
        if (sliceBytesDone >= SLICE_BYTES) {
            return false;
        }
        long at = stepBytesDone;
        long bytes = blocking ? step.bytes : Math.min(SLICE_BYTES, step.bytes - at);
        if (step.action == Action.COPY) {
            buffers.copy(step.from + at, step.into + at, bytes);
        } else {
            buffers.combine(
                    (Reduction.Predefined) call.reduction(), step.from + at, step.right + at, step.into + at, bytes);
        }
        if (!blocking) {
            sliceBytesDone += bytes;
            stepBytesDone = at + bytes == step.bytes ? 0 : at + bytes;
        }
        return stepBytesDone == 0;
    }

    private boolean openRound(Slots shared, Step step, boolean blocking) {
        if (!shared.hasRoom() && !awaitRoom(shared, blocking)) {
            return false;
        }
        buffers.placeRound(step.into, shared.open(step.bytes));
        return true;
    }

    private boolean awaitRoom(Slots shared, boolean blocking) {
        long round = shared.roundThatMakesRoom();
        int late = shared.pollForAll(round, blocking);
        return late == Slots.NOBODY || stopForPost(late, round);
    }

    private boolean stopForPost(int localRank, long round) {
        return stopFor((round << LOCAL_RANK_BITS) | localRank);
    }

    private boolean awaitPost(Call call, Slots shared, int localRank, boolean blocking) {
        if (!shared.pollForPost(localRank, shared.round(), blocking)) {
            return stopForPost(localRank, shared.round());
        }
        if (shared.isInCall(localRank, call)) {
            return true;
        }
        engine.run(() -> shared.reportMismatch(localRank, call, sequence));
        return stopFor(LOSS);
    }

    /** Starts all the sends and receives that follow each other, in one hold of the lock. */
    private void startTransfers(Call call) {
        buffers.lend();
        engine.lock();
        try {
            for (; !call.isOver(); next++) {
                Step step = schedule.step(next);
                int rank = members.jobRank(step.peer);
                if (step.action == Action.SEND) {
                    transfers.send(
                            call, rank, buffers.at(step.from), buffers.offset(step.from), step.bytes, step.oneWay);
                } else {
                    transfers.receive(call, rank, buffers.at(step.into), buffers.offset(step.into), step.bytes);
                }
                // A plan never ends with a transfer, since it awaits them all.
                Action following = call.isOver() ? Action.AWAIT_TRANSFERS : schedule.step(next + 1).action;
                if (following != Action.SEND && following != Action.RECEIVE) {
                    break;
                }
            }
        } finally {
            engine.unlock();
        }
    }

    private boolean performRare(Call call, Step step, boolean blocking) {
        if (step.action == Action.COPY_STRIDED) {
            for (long i = 0; i < step.count; i++) {
                buffers.copy(step.from + i * step.fromStride, step.into + i * step.intoStride, step.bytes);
            }
        } else if (step.action == Action.COUNT) {
            Objects.requireNonNull(slots).count(step.peer, step.bytes);
        } else if (step.action == Action.STATE_SIZE) {
            Objects.requireNonNull(slots).memory().putLong(buffers.offset(step.into), step.bytes);
        } else if (step.action == Action.CHECK_SIZE) {
            return checkSize(call, step);
        } else if (step.action == Action.RUN) {
            Objects.requireNonNull(step.task).accept(buffers.slice(step.into, step.bytes));
        } else {
            Reducer code = ((Reduction.Custom) call.reduction()).reducer();
            MemorySegment left = buffers.slice(step.from, step.bytes);
            MemorySegment right = buffers.slice(step.into, step.bytes);
            if (!blocking) {
                chore = () -> apply(code, left, right);
                next++;
                return false;
            }
            // The reducer may take any time, and a rank that sleeps for this rank's post does not need its result.
            wakeSleepers();
            apply(code, left, right);
        }
        return true;
    }

    private boolean checkSize(Call call, Step step) {
        long stated = Objects.requireNonNull(slots).memory().getLong(buffers.offset(step.from));
        if (stated == step.bytes) {
            return true;
        }
        engine.run(() -> transfers.fits(call, members.jobRank(step.peer), stated, step.bytes));
        return stopFor(LOSS);
    }

    private static void apply(Reducer code, MemorySegment left, MemorySegment right) {
        try {
            code.reduce(left, right);
        } catch (RuntimeException e) {
            throw e;
        } catch (Throwable e) {
            throw new YonderException("a reducer threw " + e, e);
        }
    }

    /** Returns the work that the async call waits for and that must run with no lock, or null. */
    @Nullable
    Runnable takeChore() {
        Runnable due = chore;
        chore = null;
        return due;
    }

    /** See {@link Buffers#pinTemporaries}. */
    @Nullable
    Loan pinTemporaries() {
        return buffers.pinTemporaries();
    }

    /** Whether an async call has stopped to free the lock. */
    boolean takeBreak() {
        boolean due = sliceBytesDone >= SLICE_BYTES;
        sliceBytesDone = due ? 0 : sliceBytesDone;
        return due;
    }

    /** Whether the event that stopped the last step has occurred. Any thread may call this. */
    boolean canGoOn() {
        long need = awaited;
        if (need >= 0) {
            return Objects.requireNonNull(slots).hasPosted(localRankOf(need), need >>> LOCAL_RANK_BITS);
        }
        return need == NOTHING || (need == TRANSFERS && transfers.haveSucceeded());
    }

    boolean awaitsTransfers() {
        return awaited == TRANSFERS;
    }

    private static int localRankOf(long need) {
        return (int) need & (1 << LOCAL_RANK_BITS) - 1;
    }

    /**
     * Asks the awaited local rank to send WAKE after its next post. The caller must then check the flag again. Under
     * the engine lock.
     */
    void askToBeWoken() {
        long need = awaited;
        if (need >= 0 && !canGoOn()) {
            Objects.requireNonNull(slots).askToBeWoken(localRankOf(need));
        }
    }

    /** Under the engine lock. */
    void forAwaitedLocalRank(IntConsumer action) {
        long need = awaited;
        if (need >= 0 && !canGoOn()) {
            action.accept(Objects.requireNonNull(slots).jobRank(localRankOf(need)));
        }
    }

    boolean hasSlots() {
        return slots != null;
    }

    void end(boolean succeeded) {
        if (schedule.trim()) {
            planCache.clear();
        }
        buffers.close(succeeded);
    }

    /** Frees the slots. Can be repeated. Under the engine lock. */
    void close() {
        awaited = LOSS;
        buffers.leaveSlots();
        if (setup != null) {
            setup.close();
        }
    }
}

package dev.yonder.contract.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/**
 * One rank's run of a random program. Every rank walks the whole program and applies it to a model of its own. Two steps
 * are synchronised only if they conflict, and with no more than the guarantees ask for; all others run concurrently.
 */
final class Performance {
    private final Scene scene;
    private final Window window;
    private final Model model;
    private final int dataWords;
    /** Steps since the last fence, each with the ranks whose later steps are known to come after it. */
    private final List<Earlier> history = new ArrayList<>();

    private final List<Runnable> checks = new ArrayList<>();
    private final long[] noticesHeard;

    private record Earlier(Step step, BitSet aheadOf) {}

    /** The window has the data, then a counter of notices from each rank, a word under a lock, and a sum. */
    Performance(Scene scene, int dataWords) {
        this.scene = scene;
        this.window = scene.window();
        this.model = new Model(window.size(), dataWords);
        this.dataWords = dataWords;
        this.noticesHeard = new long[window.size()];
    }

    static int words(int ranks, int dataWords) {
        return dataWords + ranks + 2;
    }

    void run(List<Step> steps) {
        int guarded = dataWords + window.size();
        long tallies = 0;
        for (Step step : steps) {
            orderBehindConflicts(step);
            take(step);
            if (step.salt() % 8 == 0) {
                tally(step, guarded);
                tallies += step.target() == scene.rank() ? 1 : 0;
            }
        }
        window.fence();
        checks.forEach(Runnable::run);
        assertThat(scene.load(0, dataWords)).isEqualTo(model.part(scene.rank()));
        assertThat(scene.load(guarded, 2)).containsOnly(tallies);
    }

    /** Updates that commute, which only the lock and atomicity keep apart. */
    private void tally(Step step, int guarded) {
        if (step.origin() == scene.rank()) {
            Scene.during(window.lock(step.target()), () -> scene.increment(step.target(), guarded));
            scene.accumulate(step.target(), guarded + 1, Op.SUM, 1);
        }
    }

    private void take(Step step) {
        boolean fails = step.call() == Step.Call.COMPARE_AND_EXCHANGE && !step.matches();
        long[] expected = model.apply(step.target(), step.words(), fails ? Op.NO_OP : step.op(), step.operands());
        Earlier earlier = new Earlier(step, new BitSet());
        earlier.aheadOf.set(step.origin(), step.fetches() && !step.async());
        history.add(earlier);
        if (step.origin() == scene.rank()) {
            Supplier<long[]> outcome = step.issue(scene, expected[0]);
            checks.add(
                    step.fetches()
                            ? () -> assertThat(outcome.get()).as("%s", step).isEqualTo(expected)
                            : () -> {
                                long[] _ = outcome.get();
                            });
        }
    }

    private void orderBehindConflicts(Step step) {
        for (Earlier earlier : List.copyOf(history)) {
            Step before = earlier.step;
            boolean inProgramOrder = before.origin() == step.origin() && before.isAtomic() && step.isAtomic();
            if (inProgramOrder || earlier.aheadOf.get(step.origin()) || !before.conflictsWith(step)) {
                continue;
            }
            if (step.handover() == Step.Handover.FENCE) {
                window.fence();
                history.clear();
                return;
            }
            handOver(step.handover(), before.origin(), step.origin(), step.target());
            history.stream()
                    .filter(other -> other.step.origin() == before.origin() && other.step.target() == step.target())
                    .forEach(other -> other.aheadOf.set(step.origin()));
        }
    }

    /** Puts one rank's accesses to a target ahead of another's. A signal and a complete speak only to their target. */
    private void handOver(Step.Handover wanted, int from, int to, int target) {
        boolean needsTarget = wanted == Step.Handover.SIGNAL || wanted == Step.Handover.COMPLETE;
        Step.Handover how = needsTarget && to != target ? Step.Handover.FLUSH : wanted;
        if (how == Step.Handover.COMPLETE && scene.rank() == to) {
            window.post(from);
        }
        if (scene.rank() == from) {
            give(how, to, target);
        }
        if (scene.rank() == to) {
            switch (how) {
                case SIGNAL, RELEASE ->
                    window.awaitLong(notices(to, from), Comparison.AT_LEAST, ++noticesHeard[from], from);
                case COMPLETE -> window.awaitComplete();
                default -> scene.hear(from);
            }
        }
    }

    private void give(Step.Handover how, int to, int target) {
        switch (how) {
            case SIGNAL -> {
                // A signal follows earlier writes, but says nothing of a read that is under way.
                window.flushLocal(target);
                window.signal(to, Signal.add(notices(to, scene.rank()), 1));
            }
            case RELEASE -> window.fetchAndOpLongRelease(to, notices(to, scene.rank()), Op.SUM, 1);
            case COMPLETE -> {
                window.start(to);
                window.complete();
            }
            case UNLOCK -> {
                window.lockShared(target).close();
                scene.tell(to);
            }
            default -> {
                window.flush(target);
                scene.tell(to);
            }
        }
    }

    private long notices(int owner, int sender) {
        return scene.at(owner, (long) dataWords + sender);
    }
}

package dev.yonder.internal.transport.sim;

import java.util.Comparator;
import java.util.PriorityQueue;

/** Actions, such as faults, that are due after a number of the network's steps. Guarded by the network's lock. */
final class ScheduledActions {
    private final PriorityQueue<Entry> entries =
            new PriorityQueue<>(Comparator.comparingLong(Entry::step).thenComparingLong(Entry::number));
    private long step;
    private long added;

    private record Entry(long step, long number, Runnable action) {}

    void add(long stepsFromNow, Runnable action) {
        entries.add(new Entry(step + stepsFromNow, added++, action));
    }

    void countStep() {
        step++;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    boolean isDue() {
        return !entries.isEmpty() && entries.element().step <= step;
    }

    /** Gives the first action. If it is not due yet, the steps until then count as made. */
    Runnable take() {
        Entry first = entries.remove();
        step = Math.max(step, first.step);
        return first.action;
    }
}

package dev.yonder.internal.protocol.window.sync;

import dev.yonder.data.Comparison;
import dev.yonder.data.DataType;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.protocol.window.access.TargetTable;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.protocol.window.part.WindowMemory;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Waits until an int or a long in this rank's own part satisfies a comparison, as OpenSHMEM's {@code wait_until} does.
 */
public final class WordWaits {
    /** In place of the writer's rank, means any other member. */
    public static final int ANY_WRITER = Integer.MIN_VALUE;

    private final TargetTable targetTable;
    private final WindowContext context;
    private final Engine engine;
    private final WindowMemory memory;
    private final DepartedMembers departed;

    /** Lets one thread at a time wait with no allocation. */
    private final AtomicReference<@Nullable WordWait> spare = new AtomicReference<>();

    public WordWaits(TargetTable targetTable, WindowMemory memory, DepartedMembers departed) {
        this.departed = departed;
        this.targetTable = targetTable;
        this.context = targetTable.context();
        this.engine = context.engine();
        this.memory = memory;
    }

    /** Gives the value that ended the wait. */
    public long await(long offset, DataType type, Comparison comparison, long value, int writer, long timeoutNanos) {
        HandlerThread.refuse("a wait for a word");
        if (writer != ANY_WRITER) {
            context.members().jobRank(writer);
        }
        Part part = find(offset, type);
        long word = part.load(offset, type);
        if (comparison.holds(word, value)) {
            return word;
        }
        WordWait wait = take().aim(part, offset, type, comparison, value, writer);
        try {
            return wait.await(timeoutNanos);
        } finally {
            wait.withdraw();
            spare.setRelease(wait);
        }
    }

    /**
     * Tells whether the word satisfies the comparison. If it does not at first, this drives progress once and reads it
     * again.
     */
    public boolean test(long offset, DataType type, Comparison comparison, long value) {
        Part part = find(offset, type);
        if (comparison.holds(part.load(offset, type), value)) {
            return true;
        }
        WordWait wait = take().aim(
                        part, offset, type, comparison, value, context.members().rank());
        try {
            return engine.waiting().test(wait) && wait.compares();
        } finally {
            wait.withdraw();
            spare.setRelease(wait);
        }
    }

    private Part find(long offset, DataType type) {
        targetTable.checkOwnNumber(offset, type);
        return memory.find(offset, type.bytes());
    }

    private WordWait take() {
        WordWait wait = spare.getAndSet(null);
        return wait != null ? wait : new WordWait();
    }

    /** Set up by the waiting thread, and read by others only while it sleeps, under the engine lock. */
    private final class WordWait implements Wait {
        private @Nullable Part part;
        private long offset;
        private DataType type = DataType.LONG;
        private Comparison comparison = Comparison.EQUAL;
        private long value;
        private int writer;

        /**
         * The member whose departure ends the wait. With {@link #ANY_WRITER}, this moves through the other members one
         * by one.
         */
        private int watched;

        private boolean counted;

        WordWait aim(Part in, long at, DataType as, Comparison by, long with, int writtenBy) {
            part = in;
            offset = at;
            type = as;
            comparison = by;
            value = with;
            writer = writtenBy;
            watched = writtenBy == ANY_WRITER ? after(context.members().rank()) : writtenBy;
            return this;
        }

        private int after(int rank) {
            return (rank + 1) % context.members().size();
        }

        long await(long timeoutNanos) {
            long start = timeoutNanos == Waiting.FOREVER ? 0 : System.nanoTime();
            for (long left = timeoutNanos; engine.waiting().await(this, left); ) {
                // A rank's writes arrive before the news that it has left or closed, so the word is read second.
                int lost = lostRank();
                targetTable.checkOpen();
                long word = load();
                if (comparison.holds(word, value)) {
                    return word;
                } else if (lost != NOBODY) {
                    passOver(lost);
                }
                left = timeoutNanos == Waiting.FOREVER ? left : Math.max(0, timeoutNanos - (System.nanoTime() - start));
            }
            throw engine.waiting().timedOut(this, timeoutNanos);
        }

        /** Watches the next member that could still write, or throws if there is none. */
        private void passOver(int lost) {
            if (writer != ANY_WRITER
                    || engine.roster().isDead(context.members().jobRank(lost))
                    || after(watched) == context.members().rank()) {
                throw engine.locked(() -> departed.failure(lost, describe()));
            }
            watched = after(watched);
        }

        private long load() {
            return Objects.requireNonNull(part).find(offset, type.bytes()).load(offset, type);
        }

        boolean compares() {
            return comparison.holds(load(), value);
        }

        @Override
        public boolean isOver() {
            try {
                return compares() || targetTable.isClosed() || lostRank() != NOBODY;
            } catch (IllegalStateException revoked) {
                return true;
            }
        }

        /** Returns the member whose departure ends the wait, or {@code NOBODY}. */
        private int lostRank() {
            return departed.anyPossible() ? engine.locked(this::findLost) : NOBODY;
        }

        private int findLost() {
            int dead = writer == ANY_WRITER
                    ? context.members().firstDead(engine.roster().membership())
                    : -1;
            if (dead >= 0) {
                return context.members().teamRank(dead);
            }
            return departed.hasDeparted(watched) ? watched : NOBODY;
        }

        @Override
        public void beforeSleep() {
            if (!counted && !targetTable.isClosed()) {
                counted = true;
                targetTable.wakeups().countSleeper(1);
            }
            departed.watch(watched);
        }

        void withdraw() {
            if (counted) {
                counted = false;
                engine.run(() -> {
                    if (!targetTable.isClosed()) {
                        targetTable.wakeups().countSleeper(-1);
                    }
                });
            }
        }

        @Override
        public String describe() {
            return "the " + type + " at offset " + offset + " of its window to be " + comparison + " " + value
                    + (writer == ANY_WRITER ? "" : ", written by rank " + writer);
        }

        @Override
        public int teamContext() {
            return context.members().context();
        }

        @Override
        public int awaitedRank() {
            return writer == ANY_WRITER ? NOBODY : context.members().jobRank(writer);
        }
    }
}

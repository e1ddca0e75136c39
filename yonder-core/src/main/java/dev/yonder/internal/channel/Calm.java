package dev.yonder.internal.channel;

/**
 * Whether a rank may take {@link Shortcut}s: it is untroubled, is not being measured, and has nothing left to write or do. One
 * field stands for all that, so whatever may change one of them must {@link #disturb} it. Guarded by the engine lock.
 */
public final class Calm {
    /** A rank whose awaited frames all come by shortcuts still looks at its other peers this often. */
    private static final int TAKINGS_PER_POLL = 512;

    private final Engine engine;
    private boolean holds;
    private int takings;

    Calm(Engine engine) {
        this.engine = engine;
    }

    /** If so, the rings stay mapped until the lock is released. */
    boolean holds() {
        return holds || review();
    }

    /** Whether it {@link #holds}, and no poll is due. */
    public boolean mayTake() {
        return takings < TAKINGS_PER_POLL && holds();
    }

    private boolean review() {
        holds = engine.isUntroubled()
                && !engine.driver().hasWorkLeft()
                && !engine.meter().watchesTransfers()
                && !engine.meter().watchesWaits();
        return holds;
    }

    void disturb() {
        holds = false;
    }

    void noteTaking() {
        takings++;
    }

    void notePoll() {
        holds = false;
        takings = 0;
    }
}

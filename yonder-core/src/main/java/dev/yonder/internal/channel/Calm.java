package dev.yonder.internal.channel;

/**
 * Whether a rank may take {@link Shortcut}s: it runs, has lost no peer, is not leaving, is not being measured, and has nothing
 * left to write or do. One field stands for all that, so whatever may change one of them must {@link #disturb} it. Guarded by
 * the engine lock.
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
    public boolean holds() {
        return holds || review();
    }

    private boolean review() {
        holds = takings < TAKINGS_PER_POLL
                && engine.isRunning()
                && !engine.hasWorkLeft()
                && !engine.roster().anyLost()
                && !engine.roster().isLeaving()
                && !engine.meter().watchesTransfers()
                && !engine.meter().watchesWaits();
        return holds;
    }

    void disturb() {
        holds = false;
    }

    void noteTaking() {
        if (++takings >= TAKINGS_PER_POLL) {
            holds = false;
        }
    }

    void notePoll() {
        holds = false;
        takings = 0;
    }
}

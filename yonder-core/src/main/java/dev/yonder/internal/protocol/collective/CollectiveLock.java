package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;

/**
 * Lets one thread at a time make a team's collective calls. It is a reentrant lock whose state the engine lock guards, so
 * that a short call pays for one lock and not two.
 */
final class CollectiveLock {
    private static final long NOBODY = 0;

    private final Engine engine;
    private long owner = NOBODY;
    private int depth;

    CollectiveLock(Engine engine) {
        this.engine = engine;
    }

    /** Whether the lock is free or held by the calling thread. Under the engine lock. */
    boolean isOpen() {
        return owner == NOBODY || owner == Thread.currentThread().threadId();
    }

    /** Takes the lock, which must be {@linkplain #isOpen available}. Under the engine lock. */
    void takeOpen() {
        owner = Thread.currentThread().threadId();
        depth++;
    }

    /** Takes the lock, and waits for it if necessary. */
    void take(Collective call) {
        while (!tryTake()) {
            engine.waiting()
                    .await(Wait.until(
                            () -> engine.locked(() -> owner == NOBODY),
                            "another thread's collective on the same team, before its " + call.call()));
        }
    }

    private boolean tryTake() {
        engine.lock();
        try {
            boolean open = isOpen();
            if (open) {
                takeOpen();
            }
            return open;
        } finally {
            engine.unlock();
        }
    }

    void end() {
        engine.lock();
        try {
            endLocked();
        } finally {
            engine.unlock();
        }
    }

    /** Under the engine lock. */
    void endLocked() {
        if (--depth == 0) {
            owner = NOBODY;
        }
    }
}

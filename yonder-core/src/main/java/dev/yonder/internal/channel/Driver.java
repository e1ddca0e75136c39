package dev.yonder.internal.channel;

import dev.yonder.internal.transport.Transport;
import java.util.ArrayDeque;

/** Makes a rank's rounds of progress, and keeps what is left for them to write or do. Guarded by the engine lock. */
final class Driver {
    /** Outcomes of {@link #poll}: something moved; another thread has polled since this one last did. */
    static final int WORKED = 1;

    static final int SHARED = 2;

    private final Engine engine;
    private final EngineLock lock;
    private final Rounds rounds;
    private final Calm calm;
    private final Transport[] transports;
    private final Loopback loopback;
    private final ArrayDeque<Runnable> chores = new ArrayDeque<>();
    private final OutputList withOutput = new OutputList();
    private int output;

    Driver(Engine engine, Transport[] transports, Loopback loopback) {
        this.engine = engine;
        this.lock = engine.bareLock();
        this.rounds = engine.rounds();
        this.calm = engine.calm();
        this.transports = transports;
        this.loopback = loopback;
    }

    boolean hasWorkLeft() {
        return hasOutput() || !chores.isEmpty();
    }

    boolean hasOutput() {
        return !withOutput.isEmpty();
    }

    /** Changes whenever something is left to be written or done. */
    int output() {
        return output;
    }

    void later(Runnable chore) {
        chores.addLast(chore);
        calm.disturb();
        output++;
    }

    void noteOutput(Peer peer) {
        output++;
        withOutput.add(peer);
        calm.disturb();
    }

    void noteNoOutput(Peer peer) {
        withOutput.removeIfLast(peer);
    }

    /** One round by a waiting thread, which holds no lock, unless another thread has it or is in line for it. */
    int poll() {
        if (!lock.tryLock()) {
            return 0;
        }
        try {
            rounds.countPoll();
            int outcome = rounds.takeOver() ? SHARED : 0;
            return progress() ? outcome | WORKED : outcome;
        } finally {
            engine.unlock();
        }
    }

    /**
     * A poll by a thread that sends much and never waits. Without it the progress thread would be woken for each credit, and
     * would fight the sender for the lock and the core. Not from within progress.
     */
    void pollBetweenSends() {
        rounds.countPoll();
        progress();
    }

    /** One round by a progress thread, which holds no lock, unless another thread has it. */
    void progressUnlessBusy() {
        if (lock.tryLock()) {
            try {
                progress();
            } finally {
                engine.unlock();
            }
        }
    }

    /** Writes, reads, and writes what the reading caused. Tells whether anything moved. */
    boolean progress() {
        if (engine.isClosed()) {
            return false;
        }
        rounds.countRound();
        calm.notePoll();
        try {
            boolean worked = withOutput.drain();
            for (Transport transport : transports) {
                worked |= transport.poll();
            }
            return work() || worked;
        } catch (RuntimeException | Error e) {
            engine.fail(e);
            return false;
        }
    }

    /** The part of progress that reads no transport. */
    boolean work() {
        boolean worked = loopback.hasBytes() && loopback.poll();
        for (int count = chores.size(); count > 0; count--) {
            chores.removeFirst().run();
            worked = true;
        }
        return withOutput.drain() || worked;
    }
}

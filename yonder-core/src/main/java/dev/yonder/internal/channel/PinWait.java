package dev.yonder.internal.channel;

import dev.yonder.internal.memory.Loan;

/**
 * The wait of a call that ends early for a network device to let go of its buffer. Only that call waits: the lock is free, and
 * the rank goes on.
 */
public record PinWait(Engine engine, Loan loan, int rank) implements Wait {
    /** Waits for a loan that admits no further pin. With no lock. */
    public void await() {
        engine.waiting().awaitRegardless(this);
    }

    @Override
    public boolean isOver() {
        engine.lock();
        try {
            return !loan.isPinned();
        } finally {
            engine.unlock();
        }
    }

    @Override
    public String describe() {
        return "the network device to let go of a buffer of a transfer with rank " + rank;
    }

    @Override
    public int awaitedRank() {
        return rank;
    }

    @Override
    public Need need() {
        return Need.TRANSFER;
    }
}

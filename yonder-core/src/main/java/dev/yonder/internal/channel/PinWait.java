package dev.yonder.internal.channel;

import dev.yonder.internal.memory.Loan;

/**
 * Waits until a network device has stopped using a buffer, for a call that ends early and must hand the buffer back.
 * The engine lock is not held meanwhile, so the rest of the rank goes on.
 */
public record PinWait(Engine engine, Loan loan, int rank) implements Wait {
    /** Waits, with no lock held. The caller must have made sure that the loan cannot be pinned again. */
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

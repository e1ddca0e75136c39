package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.window.part.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A user's buffer in a form that any progress thread may access: the buffer itself, an unconfined view, or a packed
 * copy.
 */
final class BorrowedBuffer {
    final Loan loan;
    final Buffer view;
    private final @Nullable Buffer stagedFor;

    private BorrowedBuffer(Loan loan, Buffer view, @Nullable Buffer stagedFor) {
        this.loan = loan;
        this.view = view;
        this.stagedFor = stagedFor;
    }

    private static BorrowedBuffer packed(Loan loan, @Nullable Buffer stagedFor) {
        return new BorrowedBuffer(loan, Buffer.of(loan.memory()), stagedFor);
    }

    static BorrowedBuffer toRead(Buffer source) {
        if (!source.hasGaps()) {
            return packed(Loan.toRead(source.slice()), null);
        } else if (!Loan.isConfined(source.memory())) {
            return new BorrowedBuffer(Loan.of(source.memory()), source, null);
        }
        Loan copy = Loan.allocate(source.place().bytes());
        source.pack(0, copy.memory(), 0, copy.bytes());
        return packed(copy, null);
    }

    static BorrowedBuffer toWrite(Buffer result) {
        if (!result.hasGaps()) {
            return packed(Loan.toWrite(result.slice()), null);
        } else if (!Loan.isConfined(result.memory())) {
            return new BorrowedBuffer(Loan.of(result.memory()), result, null);
        }
        return packed(Loan.allocate(result.place().bytes()), result);
    }

    /** Copies the result back to the user's buffer, if a copy was used. The buffer's owner calls this with no lock. */
    void settle() {
        loan.settle(loan.bytes());
        if (stagedFor != null) {
            stagedFor.unpack(0, loan.memory(), 0, loan.bytes());
        }
    }
}

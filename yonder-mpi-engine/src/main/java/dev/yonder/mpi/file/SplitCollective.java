package dev.yonder.mpi.file;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import java.nio.Buffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one collective transfer of a file that has been begun and not ended. */
public final class SplitCollective {
    private final Transfers transfers;
    private @Nullable Supplier<Outcome> ending;
    private boolean borrowsBuffer;

    SplitCollective(Transfers transfers) {
        this.transfers = transfers;
    }

    /** Open MPI has finished with any but a direct buffer when this returns, and programs may have come to rely on that. */
    public synchronized void begin(Transfer transfer) {
        Checks.require(!borrowsBuffer, ErrorClass.OTHER, "the file's last split collective has not been ended");
        if (transfer.data().buffer() instanceof Buffer buffer && buffer.isDirect()) {
            Operation operation = transfers.startAll(transfer);
            ending = operation::finish;
            borrowsBuffer = true;
        } else {
            ending = null;
            Outcome outcome = transfers.runAll(transfer);
            ending = () -> outcome;
        }
    }

    public synchronized Outcome end() {
        Supplier<Outcome> begun = Checks.present(ending, ErrorClass.OTHER, "no split collective has been begun");
        ending = null;
        borrowsBuffer = false;
        return begun.get();
    }
}

package dev.yonder.internal.bootstrap.server;

import dev.yonder.internal.bootstrap.pmi.PmiLine;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import java.io.IOException;

/**
 * One rank's session with the {@link PmiService}, from init to finalize.
 *
 * @param cores names the cores that the rank runs on, or is empty
 * @param guest whether its process outlives a failure of the job
 */
record RankSession(int rank, JobRound round, PmiStream stream, String cores, boolean guest) {
    void tellDeath(int dead, String cause) {
        send(PmiLine.of("died").with("rank", dead).withText("cause", cause));
    }

    void send(PmiLine line) {
        try {
            stream.write(line);
        } catch (IOException rankGone) {
            // The rank has ended. The launcher is about to get its exit status, which tells more.
        }
    }
}

package dev.yonder.cli.faults;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import java.lang.foreign.MemorySegment;

/** A job that admits one newcomer. Then one rank ends the larger job, while the others are outside Yonder. */
final class AdmitThenAbortProgram {
    private AdmitThenAbortProgram() {}

    public static void main(String[] arguments) {
        Job.run(first -> {
            Job job = first.veterans() > 0 ? first : first.admit(1);
            ActiveMessage parse = ActiveMessage.register(job, "parse", _ -> {
                throw new NumberFormatException("no digits");
            });
            job.barrier();
            if (arguments[0].equals("abort") && job.rank() == job.veterans()) {
                job.abort(7, "no milk");
            } else if (arguments[0].equals("handler") && job.rank() == 0) {
                parse.send(1, MemorySegment.NULL);
            }
            RankReports.awaitEnd();
        });
    }
}

// Every rank draws a different ticket from one counter, which lives in rank 0's memory.
//
//     ./yonder run -n 4 examples/Tickets.java

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;

void main() {
    Job.run(job -> {
        try (Window counter = Window.allocate(job, Long.BYTES)) {
            long ticket = counter.fetchAndOpLong(0, 0, Op.SUM, 1);
            IO.println("rank " + job.rank() + " drew " + ticket);
        }
    });
}

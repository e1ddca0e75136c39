// A job that grows until it has SIZE ranks. The first ranks and the newcomers run this same program.
//
//     export YONDER_RENDEZVOUS_ADDRESS=localhost:7400 YONDER_RENDEZVOUS_SECRET=$(openssl rand -hex 32)
//     ./yonder run -n 2 examples/Grow.java 3 &
//     YONDER_RENDEZVOUS_NEWCOMER=true ./yonder exec examples/Grow.java 3

import dev.yonder.Job;
import dev.yonder.data.Op;

final class Grow {
    void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Job.run(first -> {
            Job job = first;
            while (job.size() < size) {
                try (Job smaller = job) {
                    job = smaller.admit(1);
                }
            }
            IO.println("rank " + job.rank() + " counts " + job.allReduceInt(Op.SUM, 1) + " ranks");
        });
    }
}

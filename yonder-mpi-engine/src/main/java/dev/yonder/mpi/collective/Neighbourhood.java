package dev.yonder.mpi.collective;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Parts;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Ranks;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.topology.Topology;

/** A topology's collectives, as one message along each edge. Each waits for its end, or else only starts. */
public record Neighbourhood(Context context, boolean waits) {
    public Operation allGather(Data sent, Parts into) {
        return allToAll(_ -> sent, into);
    }

    public Operation allToAll(Parts sent, Parts into) {
        int rank = context.team().rank();
        Topology topology = Checks.present(context.topology(), ErrorClass.TOPOLOGY, "the communicator has no topology");
        Exchange exchange = new Exchange(context.channel().neighbours());
        int[] sources = topology.sources(rank);
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] != Ranks.PROC_NULL) {
                exchange.receive(sources[i], topology.receiveTag(i), into.part(i));
            }
        }
        int[] destinations = topology.destinations(rank);
        for (int i = 0; i < destinations.length; i++) {
            if (destinations[i] != Ranks.PROC_NULL) {
                exchange.send(destinations[i], topology.sendTag(i), sent.part(i).items());
            }
        }
        return exchange.run(waits, false, null);
    }
}

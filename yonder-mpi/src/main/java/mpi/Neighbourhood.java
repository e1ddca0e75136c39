package mpi;

import dev.yonder.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Plans a topology's collectives, as one message along each edge. */
final class Neighbourhood {
    private final Team team;
    private final Topology topology;
    private final int[] sources;
    private final int[] destinations;

    Neighbourhood(Team team, Topology topology) {
        this.team = team;
        this.topology = topology;
        sources = topology.sources(team.rank());
        destinations = topology.destinations(team.rank());
    }

    Plan allGather(Items sent, Object buffer, int count, Datatype type) {
        return exchange(_ -> sent, Parts.equal(buffer, count, type, sources.length));
    }

    Plan allGather(Items sent, Object buffer, int[] counts, int[] displacements, Datatype type) {
        return exchange(_ -> sent, Parts.varying(buffer, counts, displacements, type, sources.length));
    }

    Plan allToAll(Object sendBuffer, int sendCount, Datatype sendType, Object buffer, int count, Datatype type) {
        return exchange(
                Parts.equal(sendBuffer, sendCount, sendType, destinations.length)::part,
                Parts.equal(buffer, count, type, sources.length));
    }

    Plan allToAll(
            Object sendBuffer,
            int[] sendCounts,
            int[] sendDisplacements,
            Datatype sendType,
            Object buffer,
            int[] counts,
            int[] displacements,
            Datatype type) {
        return exchange(
                Parts.varying(sendBuffer, sendCounts, sendDisplacements, sendType, destinations.length)::part,
                Parts.varying(buffer, counts, displacements, type, sources.length));
    }

    private Plan exchange(IntFunction<Items> sent, Parts into) {
        Runnable settle = () ->
                IntStream.range(0, sources.length).forEach(i -> into.part(i).settle());
        return new Plan(() -> dev.yonder.Request.awaitAll(start(sent, into)), () -> start(sent, into), settle);
    }

    private List<dev.yonder.Request<?>> start(IntFunction<Items> sent, Parts into) {
        List<dev.yonder.Request<?>> requests = new ArrayList<>();
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] != MPI.PROC_NULL) {
                requests.add(team.receiveAsync(
                        sources[i], topology.receiveTag(i), into.part(i).destination()));
            }
        }
        for (int i = 0; i < destinations.length; i++) {
            if (destinations[i] != MPI.PROC_NULL) {
                requests.add(team.sendAsync(
                        destinations[i], topology.sendTag(i), sent.apply(i).source()));
            }
        }
        return requests;
    }
}

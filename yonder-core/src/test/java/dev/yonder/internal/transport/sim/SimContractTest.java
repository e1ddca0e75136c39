package dev.yonder.internal.transport.sim;

import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.TransportContract;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

class SimContractTest extends TransportContract {
    private final List<SimNetwork> networks = new ArrayList<>();

    @Override
    protected List<Transport> open(int size) {
        SimNetwork network = new SimNetwork(size, networks.size());
        networks.add(network);
        return IntStream.range(0, size).<Transport>mapToObj(network::transport).toList();
    }

    @AfterEach
    void closeNetworks() {
        networks.forEach(SimNetwork::close);
    }
}

package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.TransportContract;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

class TcpContractTest extends TransportContract {
    @Override
    protected List<Transport> open(int size) {
        return IntStream.range(0, size)
                .mapToObj(rank -> TcpTransport.openLanes(settings(), rank, size, Mesh.SECRET, true)
                        .getFirst())
                .toList();
    }

    Settings settings() {
        return new Settings(Map.of());
    }
}

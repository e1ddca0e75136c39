package dev.yonder.internal.transport.fabric;

import dev.yonder.JobOptions;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Rig;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.TransportProvider;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.IntStream;

/** The transport that {@code contract.network} names, which the checks of this package run on. Its module brings it. */
public final class Fabric {
    public static final String NAME = System.getProperty("contract.network");
    public static final JobOptions FORCED = JobOptions.defaults().with("yonder.transport", NAME);

    static final Setting RDMA = NAME.equals("ucx") ? Setting.UCX_RDMA : Setting.OFI_RDMA;
    static final Setting DEVICES = NAME.equals("ucx") ? Setting.UCX_DEVICES : Setting.OFI_DOMAINS;

    /** Takes the paths of a device, though software may stand in for one. */
    static final JobOptions AS_DEVICE = FORCED.with(RDMA.key(), "true");

    static final byte[] SECRET = Rig.randomBytes(1, 32);

    private Fabric() {}

    static FabricTransport open(int rank, int size, byte[] secret) {
        return open(rank, size, secret, Map.of());
    }

    private static FabricTransport open(int rank, int size, byte[] secret, Map<Setting, String> options) {
        TransportProvider provider = ServiceLoader.load(TransportProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(found -> found.name().equals(NAME))
                .findFirst()
                .orElseThrow();
        return (FabricTransport) provider.openLanes(new Settings(options), rank, size, secret, true)
                .getFirst();
    }

    public static List<Transport> job(int size) {
        return job(size, Map.of());
    }

    public static List<Transport> job(int size, String rdma) {
        return job(size, Map.of(RDMA, rdma));
    }

    public static List<Transport> job(int size, Map<Setting, String> options) {
        return IntStream.range(0, size)
                .<Transport>mapToObj(rank -> open(rank, size, SECRET, options))
                .toList();
    }
}

package dev.yonder.ucx;

import dev.yonder.error.YonderException;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.TransportProvider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Offers the ucx transport to yonder-core. */
public final class UcxProvider implements TransportProvider {
    private final Devices devices = new Devices(Path.of("/"));

    /** For {@link java.util.ServiceLoader}. */
    public UcxProvider() {}

    @Override
    public String name() {
        return UcxTransport.NAME;
    }

    @Override
    public Optional<String> whyNotPreferred(Settings settings) {
        return settings.text(Setting.UCX_DEVICES).isEmpty()
                        && devices.activePorts().isEmpty()
                ? Optional.of("no RDMA port is up")
                : Optional.empty();
    }

    @Override
    public String library(Settings settings) {
        String name = settings.text(Setting.UCX_LIBRARY);
        return "UCX " + Ucp.load(name).version + " from " + name;
    }

    @Override
    public List<Transport> openLanes(Settings settings, int rank, int size, byte[] secret, boolean loopbackOnly) {
        requireNativeAccess();
        Ucp ucp = Ucp.load(settings.text(Setting.UCX_LIBRARY));
        List<Transport> lanes = new ArrayList<>();
        ucp.log(true);
        try {
            for (String laneDevices : devicesByLane(settings, loopbackOnly)) {
                boolean rdma = settings.is(Setting.UCX_RDMA, "auto")
                        ? devices.includeRdma(laneDevices, System.getenv())
                        : settings.is(Setting.UCX_RDMA, "true");
                lanes.add(new UcxTransport(ucp, laneDevices, rdma, rank, size, secret));
            }
        } catch (RuntimeException e) {
            lanes.forEach(Transport::close);
            throw e;
        } finally {
            ucp.log(false);
        }
        return List.copyOf(lanes);
    }

    private static void requireNativeAccess() {
        String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        if (!List.of("Linux on amd64", "Linux on aarch64").contains(platform)) {
            throw new YonderException("it needs Linux on amd64 or aarch64, not " + platform);
        }
        Module module = UcxProvider.class.getModule();
        if (!module.isNativeAccessEnabled()) {
            throw new YonderException("the JVM was started without --enable-native-access="
                    + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        }
    }

    /** Left to itself UCX listens on every interface, so it is given the fewest that will do. */
    private List<String> devicesByLane(Settings settings, boolean loopbackOnly) {
        String named = settings.text(Setting.UCX_DEVICES);
        if (!named.isEmpty()) {
            List<String> lanes =
                    List.of(named.split(",", -1)).stream().map(String::strip).toList();
            if (lanes.contains("")) {
                throw new IllegalArgumentException(settings.describe(Setting.UCX_DEVICES) + " has an empty entry");
            }
            return lanes;
        }
        if (System.getenv("UCX_NET_DEVICES") != null) {
            return List.of("");
        }
        List<String> ports = devices.activePorts();
        if (ports.isEmpty() || "tcp".equals(System.getenv("UCX_TLS"))) {
            return List.of(loopbackOnly ? "lo" : "");
        }
        return List.of(String.join(",", ports));
    }
}

package dev.yonder.ucx;

import dev.yonder.error.YonderException;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.TransportProvider;
import dev.yonder.internal.transport.fabric.FabricTransport;
import dev.yonder.internal.transport.fabric.Libraries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Offers the ucx transport to yonder-core. */
public final class UcxProvider implements TransportProvider {
    private static final String NAME = "ucx";

    private final Devices devices = new Devices(Path.of("/"));

    /** For {@link java.util.ServiceLoader}. */
    public UcxProvider() {}

    @Override
    public String name() {
        return NAME;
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
        Libraries.requireNativeAccess(UcxProvider.class.getModule());
        Ucp ucp = Ucp.load(settings.text(Setting.UCX_LIBRARY));
        List<Transport> lanes = new ArrayList<>();
        ucp.log(true);
        try {
            for (String named : Libraries.lanes(settings, Setting.UCX_DEVICES)) {
                LanePlan plan = plan(ucp, settings, named, size, loopbackOnly);
                if (!settings.is(Setting.UCX_RDMA, "auto")) {
                    plan = plan.withRdma(settings.is(Setting.UCX_RDMA, "true"));
                }
                // UCX aborts or stops listening if a peer connects while this process has no free file descriptor. So
                // a shortage is an error at once, and is not waited out.
                lanes.add(new FabricTransport(
                        NAME, UcxWorker.open(ucp, plan), Native.Function::inLibc, null, rank, secret));
            }
        } catch (RuntimeException e) {
            lanes.forEach(Transport::close);
            throw e;
        } finally {
            ucp.log(false);
        }
        return List.copyOf(lanes);
    }

    /** UCX starts even with no network device, and would then reach no peer, so it is asked what it has. */
    private LanePlan plan(Ucp ucp, Settings settings, String named, int size, boolean loopbackOnly) {
        List<Resource> resources = Context.survey(ucp, named);
        boolean verbs = resources.stream().anyMatch(Resource::isVerbs);
        List<String> ports = devices.activePorts();
        if (!verbs && named.isEmpty() && !ports.isEmpty() && !settings.is(Setting.TRANSPORT, NAME)) {
            // This transport was preferred only for those ports.
            throw unusable(ucp, String.join(",", ports));
        }
        if (named.isEmpty() && !ucp.siteSettings.has("UCX_NET_DEVICES")) {
            // Left to itself UCX listens on every interface, so it is given the fewest that will do.
            resources = resources.stream()
                    .filter(resource -> verbs
                            ? resource.isVerbs()
                            : !loopbackOnly || resource.device().equals("lo"))
                    .toList();
        }
        return LanePlan.of(resources, devices::rate, size).orElseThrow(() -> unusable(ucp, named));
    }

    private static YonderException unusable(Ucp ucp, String devices) {
        return new YonderException(
                "UCX " + ucp.version + " cannot use " + (devices.isEmpty() ? "any network device" : devices)
                        + " (see yonder.ucx.devices, UCX_TLS and UCX_NET_DEVICES)");
    }
}

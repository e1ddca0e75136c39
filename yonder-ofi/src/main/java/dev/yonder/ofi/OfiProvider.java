package dev.yonder.ofi;

import dev.yonder.error.YonderException;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.TransportProvider;
import dev.yonder.internal.transport.fabric.Libraries;
import dev.yonder.internal.transport.tcp.TcpTransport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Offers the ofi transport to yonder-core. */
public final class OfiProvider implements TransportProvider {
    /** The providers to try when ofi is forced on a host with no cxi or efa adapter. */
    private static final List<String> GENERAL_PROVIDERS = List.of("verbs", "tcp");

    /** The providers that {@code yonder info} queries. Others are left out because they may make DNS lookups. */
    private static final List<String> KNOWN_PROVIDERS =
            List.of(Adapters.SLINGSHOT, Adapters.EFA, "verbs", "tcp", "shm");

    private final Adapters adapters = new Adapters(Path.of("/"));

    /** For {@link java.util.ServiceLoader}. */
    public OfiProvider() {}

    @Override
    public String name() {
        return OfiTransport.NAME;
    }

    @Override
    public Optional<String> whyNotPreferred(Settings settings) {
        return settings.text(Setting.OFI_PROVIDER).isEmpty()
                        && adapters.provider().isEmpty()
                ? Optional.of("there is no cxi or efa device")
                : Optional.empty();
    }

    @Override
    public String library(Settings settings) {
        String name = settings.text(Setting.OFI_LIBRARY);
        Libfabric library = Libfabric.load(name);
        Set<String> found = new LinkedHashSet<>();
        for (String provider : KNOWN_PROVIDERS) {
            for (Offer offer : library.offers(provider)) {
                found.add(offer.provider());
                library.free(offer);
            }
        }
        Offer chosen = choose(
                library,
                settings,
                Libraries.lanes(settings, Setting.OFI_DOMAINS).getFirst(),
                0,
                true);
        library.free(chosen);
        return "libfabric " + library.version + " from " + name + " has " + String.join(", ", found)
                + ", and would use " + chosen.provider() + " on " + chosen.domain();
    }

    @Override
    public List<Transport> openLanes(Settings settings, int rank, int size, byte[] secret, boolean loopbackOnly) {
        Libraries.requireNativeAccess(OfiProvider.class.getModule());
        Precautions.expectPeers(size);
        Libfabric library = Libfabric.load(settings.text(Setting.OFI_LIBRARY));
        List<Transport> lanes = new ArrayList<>();
        try {
            for (String domain : Libraries.lanes(settings, Setting.OFI_DOMAINS)) {
                List<Transport> tcp = TcpTransport.openLanes(settings, rank, size, secret, loopbackOnly);
                tcp.subList(1, tcp.size()).forEach(Transport::close);
                // Listing the tcp transport here ensures that it is closed if opening the lane fails.
                lanes.add(tcp.getFirst());
                Port port = new Port(library, choose(library, settings, domain, rank, loopbackOnly), size);
                lanes.set(
                        lanes.size() - 1,
                        new OfiTransport(worker(port, settings, secret), tcp.getFirst(), settings, rank, secret));
            }
        } catch (RuntimeException e) {
            lanes.forEach(Transport::close);
            throw e;
        }
        return List.copyOf(lanes);
    }

    private static OfiWorker worker(Port port, Settings settings, byte[] secret) {
        boolean rdma = settings.is(Setting.OFI_RDMA, "auto") ? port.hasRdma() : settings.is(Setting.OFI_RDMA, "true");
        return new OfiWorker(port, rdma, port.offer.isOn("shm") ? Housemates.join(secret, port) : port::close);
    }

    /** Gives an offer for the caller to free. */
    private Offer choose(Libfabric library, Settings settings, String domain, int rank, boolean loopbackOnly) {
        List<String> providers = providers(settings);
        for (String provider : providers) {
            List<Offer> offers = library.offers(provider);
            Optional<Offer> chosen = Choice.among(offers, domain, rank, loopbackOnly);
            offers.stream().filter(offer -> !chosen.equals(Optional.of(offer))).forEach(library::free);
            if (chosen.isPresent()) {
                return chosen.get();
            }
        }
        throw new YonderException("libfabric " + library.version + " has no usable endpoint"
                + (providers.contains("") ? "" : " of the provider " + String.join(" or ", providers))
                + (domain.isEmpty() ? "" : " on " + domain)
                + " (see yonder.ofi.provider, yonder.ofi.domains and FI_PROVIDER)");
    }

    /** The providers to try, in order. An empty name leaves the choice to libfabric. */
    private List<String> providers(Settings settings) {
        String named = settings.text(Setting.OFI_PROVIDER);
        if (!named.isEmpty()) {
            return List.of(named);
        }
        List<String> own = adapters.provider().stream().toList();
        if (!own.isEmpty() && !settings.is(Setting.TRANSPORT, OfiTransport.NAME)) {
            // This transport was preferred only for that adapter.
            return own;
        } else if (System.getenv("FI_PROVIDER") != null) {
            return List.of("");
        }
        return own.isEmpty() ? GENERAL_PROVIDERS : own;
    }
}

package dev.yonder.internal.runtime.wireup;

import dev.yonder.error.YonderException;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.TransportProvider;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** A transport that may be missing, since it has a jar of its own. Only jobs that use a network look for it. */
final class OptionalTransport {
    static final String UCX = "ucx";
    static final String OFI = "ofi";

    private final String name;
    private final Settings settings;
    private final Optional<TransportProvider> provider;

    OptionalTransport(String name, Settings settings) {
        this.name = name;
        this.settings = settings;
        this.provider = ServiceLoader.load(TransportProvider.class, TransportProvider.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(found -> found.name().equals(name))
                .findFirst();
    }

    /** Opens its lanes, or throws with the reason. */
    List<Transport> open(int rank, int size, byte[] secret, boolean loopbackOnly) {
        try {
            return required().openLanes(settings, rank, size, secret, loopbackOnly);
        } catch (YonderException e) {
            throw new YonderException("the " + name + " transport does not work here: " + e.getMessage(), e);
        }
    }

    /** Whether this host is better off with it than with tcp. A job that insists on TLS stays on tcp. */
    boolean isPreferred() {
        return !settings.is(Setting.TLS, "true")
                && provider.isPresent()
                && provider.get().whyNotPreferred(settings).isEmpty();
    }

    String name() {
        return name;
    }

    /** Opens its lanes, or gives none. Hardware that then goes unused is worth a warning, which names what is tried next. */
    List<Transport> openOrWarn(int rank, int size, byte[] secret, boolean loopbackOnly, String fallback) {
        try {
            return open(rank, size, secret, loopbackOnly);
        } catch (YonderException e) {
            System.getLogger("dev.yonder")
                    .log(
                            System.Logger.Level.WARNING,
                            "rank " + rank + " uses " + fallback + ", since " + e.getMessage());
            return List.of();
        }
    }

    /** Opens and closes the transport, to report whether it works. */
    Capability probe() {
        try {
            required().openLanes(settings, 0, 1, Secret.newKey(), true).forEach(Transport::close);
        } catch (YonderException | IllegalArgumentException e) {
            return new Capability(name, false, String.valueOf(e.getMessage()));
        }
        Optional<String> whyNot = required().whyNotPreferred(settings);
        return new Capability(
                name,
                true,
                required().library(settings) + "; "
                        + whyNot.map(why -> "only with yonder.transport=" + name + ", since " + why)
                                .orElse("between hosts, in place of tcp"));
    }

    private TransportProvider required() {
        return provider.orElseThrow(() -> new YonderException("yonder-" + name + " is not on the class path"));
    }
}

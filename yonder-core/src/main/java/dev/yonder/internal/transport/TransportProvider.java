package dev.yonder.internal.transport;

import dev.yonder.internal.settings.Settings;
import java.util.List;
import java.util.Optional;

/** A network transport that lives in a jar of its own, and is found by {@link java.util.ServiceLoader}. */
public interface TransportProvider {
    /** Its value of {@code yonder.transport}. */
    String name();

    /** Why this host's hardware gives it no edge over tcp, or nothing if it does. Loads no native code. */
    Optional<String> whyNotPreferred(Settings settings);

    /** Names the library that it uses, with the version. Call it only once {@link #openLanes} has worked. */
    String library(Settings settings);

    /**
     * Opens one transport for each lane, unstarted.
     *
     * @param loopbackOnly whether all ranks are on this machine
     * @throws dev.yonder.error.YonderException with the reason, if it does not work here
     */
    List<Transport> openLanes(Settings settings, int rank, int size, byte[] secret, boolean loopbackOnly);
}

package dev.yonder.ofi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Closes all of a job's shm ports in this process together, when the last one is released. The shm provider reaches an
 * endpoint in the same process through that endpoint's own mapping, so a send to a closed one would crash the JVM. The
 * registry is static because the provider's list of endpoints is also global to the process.
 */
final class Housemates {
    private static final Map<ByteBuffer, Housemates> BY_JOB = new HashMap<>();

    private final List<Port> ports = new ArrayList<>();
    private int inUse;

    private Housemates() {}

    /** Registers a port, and returns the action that releases it. */
    static synchronized Runnable join(byte[] secret, Port port) {
        ByteBuffer job = ByteBuffer.wrap(secret.clone());
        Housemates mates = BY_JOB.computeIfAbsent(job, _ -> new Housemates());
        mates.ports.add(port);
        mates.inUse++;
        return () -> leave(job, mates);
    }

    private static synchronized void leave(ByteBuffer job, Housemates mates) {
        if (--mates.inUse == 0) {
            BY_JOB.remove(job);
            mates.ports.forEach(Port::close);
        }
    }
}

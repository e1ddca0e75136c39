package dev.yonder.ofi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Closes the ports that the shm provider has opened for one job in this process, together. That provider reaches an
 * endpoint of its own process through the owner's mapping, so a send to one that has closed would crash the JVM. Its list
 * of endpoints is the process's, which is why this one is too.
 */
final class Housemates {
    private static final Map<ByteBuffer, Housemates> BY_JOB = new HashMap<>();

    private final List<Port> ports = new ArrayList<>();
    private int inUse;

    private Housemates() {}

    /** Gives the action that ends the use of a port. */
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

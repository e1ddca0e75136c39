package dev.yonder.mpi.dynamic;

import dev.yonder.Entrance;
import dev.yonder.mpi.comm.Bridges;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.comm.Port;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Host;
import dev.yonder.mpi.process.Session;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The ports that this process has open, and the two ends of a meeting at one. A port's name counts at the root only. */
public final class Ports {
    private static final Map<Port, Entrance> OPEN = new ConcurrentHashMap<>();

    private Ports() {}

    /** A job on one machine listens on loopback only, unless the hint {@code host} names this machine for others. */
    public static String open(Map<String, String> hints) {
        Port.Open open =
                Port.open(hints.getOrDefault("host", Session.current().world().isOnOneMachine() ? null : Host.name()));
        OPEN.put(open.port(), open.entrance());
        return open.port().name();
    }

    private static Entrance entranceOf(@Nullable String name) {
        Port port = Port.parse(name);
        return Checks.present(OPEN.get(port), ErrorClass.PORT, port + " is not open in this process");
    }

    public static void close(String name) {
        entranceOf(name).close();
        OPEN.remove(Port.parse(name));
    }

    public static Context accept(Context local, @Nullable String name, int root) {
        Bridges.atRoot(local, root, () -> entranceOf(name).address());
        return Bridges.accept(local, local.team().rank() == root ? entranceOf(name) : null);
    }

    public static Context connect(Context local, @Nullable String name, int root) {
        return Bridges.connect(
                local,
                Port.parse(Bridges.atRoot(local, root, () -> Port.parse(name).name())));
    }
}

package dev.yonder.ofi;

import dev.yonder.internal.transport.fabric.Testbeds;
import dev.yonder.internal.transport.fabric.Testbeds.Result;
import java.util.List;
import java.util.Map;

/** The versions of libfabric that .ci/run installs, and ways to run them where they can reach no real network. */
enum Installation {
    DEBIAN("/usr"),
    CONDA_FORGE_1(Testbeds.TOOLS + "/libfabric"),
    /** It has no headers. */
    CONDA_FORGE_2(Testbeds.TOOLS + "/libfabric2");

    final String prefix;

    Installation(String prefix) {
        this.prefix = prefix;
    }

    /** Runs a JVM on a provider. Naming that also makes ofi the choice between hosts. */
    Result on(String provider, String... arguments) {
        String testbed = provider.equals("verbs") ? "soft-roce" : "private-shm";
        String domain = provider.equals("tcp") ? "lo" : provider.equals("shm") ? "shm" : "rxe0";
        List<String> options = List.of(
                library(),
                "-Dcontract.network=ofi",
                "-Dyonder.ofi.provider=" + provider,
                "-Dyonder.ofi.domains=" + domain);
        // Soft-RoCE refuses a completion queue for the default of 1,024 peers.
        Map<String, String> environment = provider.equals("verbs") ? Map.of("FI_UNIVERSE_SIZE", "16") : Map.of();
        return Testbeds.java(testbed, environment, options, arguments);
    }

    /** Runs a JVM with no provider named. */
    Result java(String testbed, Map<String, String> environment, String... arguments) {
        return Testbeds.java(testbed, environment, List.of(library()), arguments);
    }

    private String library() {
        return "-Dyonder.ofi.library=" + (this == DEBIAN ? "" : prefix + "/lib/") + "libfabric.so.1";
    }
}

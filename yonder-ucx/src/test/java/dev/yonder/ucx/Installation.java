package dev.yonder.ucx;

import dev.yonder.internal.transport.fabric.Testbeds;
import dev.yonder.internal.transport.fabric.Testbeds.Result;
import java.util.List;
import java.util.Map;

/** The versions of UCX that .ci/run installs, and ways to run them where they can reach no real network. */
enum Installation {
    DEBIAN("/usr", "libucp.so.0"),
    CONDA_FORGE(Testbeds.TOOLS + "/ucx", Testbeds.TOOLS + "/ucx/lib/libucp.so.0");

    final String prefix;
    private final String library;

    Installation(String prefix, String library) {
        this.prefix = prefix;
        this.library = library;
    }

    /** Runs a JVM on UCX's tcp transport, in a network namespace that has only the loopback interface. */
    Result overTcp(String... javaArguments) {
        return java("loopback-only", Map.of("UCX_TLS", "tcp", "UCX_NET_DEVICES", "lo"), javaArguments);
    }

    /** Runs a JVM in a guest whose only device is soft-RoCE. */
    Result overVerbs(String... javaArguments) {
        // Soft-RoCE takes UCX's default of 7 retries to mean "for ever".
        return java("soft-roce", Map.of("UCX_TLS", "rc_verbs,ud_verbs", "UCX_RC_RETRY_COUNT", "5"), javaArguments);
    }

    Result java(String testbed, Map<String, String> environment, String... arguments) {
        return Testbeds.java(
                testbed, environment, List.of("-Dcontract.network=ucx", "-Dyonder.ucx.library=" + library), arguments);
    }
}

package dev.yonder.cli.service;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Running;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** A rendezvous of two {@link Service}s on loopback. */
record ServiceRendezvous(String address) {
    static final String SECRET = "a secret for services only";
    static final String CLASS_PATH = Command.CORE_CLASSES + File.pathSeparator + Command.TEST_CLASSES;

    static ServiceRendezvous onFreePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new ServiceRendezvous("127.0.0.1:" + free.getLocalPort());
        }
    }

    Running start(int rank, String role, String deed) {
        return Command.java("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1", "-cp", CLASS_PATH)
                .with(Service.class.getName(), role, deed)
                .environment("YONDER_RENDEZVOUS_ADDRESS", address)
                .environment("YONDER_RENDEZVOUS_RANK", rank)
                .environment("YONDER_RENDEZVOUS_SIZE", 2)
                .environment("YONDER_RENDEZVOUS_SECRET", SECRET)
                .start();
    }
}

package dev.yonder.cli.service;

import dev.yonder.Job;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The only rank of a rendezvous, whose service runs out of descriptors for a moment while somebody probes its port. */
final class NoDescriptorsProgram {
    private NoDescriptorsProgram() {}

    public static void main(String[] arguments) throws IOException {
        InetSocketAddress address =
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
        try (Job job = Job.join()) {
            // A waiting accept holds a descriptor already, and the JVM's threads may give back one or two.
            List<Socket> probes = Stream.generate(Socket::new).limit(8).toList();
            for (Socket probe : probes) {
                probe.bind(new InetSocketAddress(address.getAddress(), 0));
            }
            Thread acceptor = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("yonder-pmi-accept"))
                    .findFirst()
                    .orElseThrow();
            List<FileInputStream> hoard = new ArrayList<>();
            try {
                while (true) {
                    hoard.add(new FileInputStream("/dev/null"));
                }
            } catch (IOException noDescriptor) {
                for (Socket probe : probes) {
                    probe.connect(address);
                }
            }
            while (acceptor.isAlive() && acceptor.getState() != Thread.State.TIMED_WAITING) {
                Thread.onSpinWait();
            }
            for (FileInputStream file : hoard) {
                file.close();
            }
            IO.println("greeted " + (probes.getLast().getInputStream().read() >= 0) + ", failed "
                    + job.failure().isPresent());
        }
    }
}

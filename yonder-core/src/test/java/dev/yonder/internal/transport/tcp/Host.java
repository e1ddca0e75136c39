package dev.yonder.internal.transport.tcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A network namespace that stands for a host. It lasts as long as a process that reads the test's pipe. */
public final class Host implements AutoCloseable {
    private static final String LAST_PACKET = "the-last-packet";

    private final Process keeper;
    private final List<RankProcess> ranks = new ArrayList<>();

    public Host() throws IOException {
        keeper = new ProcessBuilder("unshare", "--net", "sh", "-c", "ip link set lo up && echo ready && exec cat")
                .redirectErrorStream(true)
                .start();
        String answer = keeper.inputReader().readLine();
        if (!"ready".equals(answer)) {
            throw new IOException("cannot make a network namespace: " + answer);
        }
    }

    /** Lays a cable whose two ends have the same name. */
    public void connect(Host other, String device, String ours, String theirs)
            throws IOException, InterruptedException {
        run("ip link add name " + device + " type veth peer name " + device + " netns " + other.keeper.pid());
        raise(device, ours);
        other.raise(device, theirs);
        // The kernel marks a device as running up to a second later, and UCX takes none that is not.
        String awaitCarrier = "until ip link show dev " + device + " | grep -q 'state UP'; do :; done";
        run(awaitCarrier);
        other.run(awaitCarrier);
    }

    /** Adds an interface that leads nowhere and answers nothing. */
    public void addDeadEnd(String device, String address) throws IOException, InterruptedException {
        run("ip link add name " + device + " type veth peer name " + device + "-end; ip link set dev " + device
                + "-end up");
        raise(device, address);
    }

    /** Drops what arrives on a device, without a word to the sender. */
    public void dropAll(String device) throws IOException, InterruptedException {
        run(
                "nft 'add table inet cut; add chain inet cut in { type filter hook input priority 0; }; add rule inet cut in iifname "
                        + device + " meta l4proto tcp drop'");
    }

    public long bytesReceived(String device) throws IOException, InterruptedException {
        return Long.parseLong(run("awk '$1 == \"" + device + ":\" { print $2 }' /proc/net/dev")
                .strip());
    }

    /** Gives the packets that cross a cable during some work, a character for each byte. */
    public String capture(String device, String otherEnd, Callable<?> work) throws Exception {
        List<String> command = new ArrayList<>(enter());
        command.addAll(List.of(
                "tcpdump", "-n", "-Z", "root", "-B", "65536", "--immediate-mode", "-U", "-i", device, "-w", "-"));
        Process tcpdump = new ProcessBuilder(command).start();
        try {
            String first = tcpdump.errorReader().readLine();
            if (first == null || !first.contains("listening on")) {
                throw new IOException("cannot capture packets: " + first);
            }
            work.call();
            // Packets are written in order, so this one shows that all before it have been read.
            run("bash -c 'echo " + LAST_PACKET + " >/dev/udp/" + otherEnd + "/9'");
            StringBuilder packets = new StringBuilder();
            byte[] buffer = new byte[1 << 16];
            while (packets.indexOf(LAST_PACKET) < 0) {
                packets.append(new String(buffer, 0, tcpdump.getInputStream().read(buffer), ISO_8859_1));
            }
            return packets.toString();
        } finally {
            tcpdump.destroyForcibly().onExit().join();
        }
    }

    RankProcess start(int rank, String... properties) throws IOException {
        ranks.add(new RankProcess(rank, enter(), properties));
        return ranks.getLast();
    }

    public String run(String script) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(enter());
        command.addAll(List.of("sh", "-ec", script));
        return RankProcess.run(command);
    }

    @Override
    public void close() {
        ranks.forEach(RankProcess::close);
        keeper.destroyForcibly().onExit().join();
    }

    private void raise(String device, String address) throws IOException, InterruptedException {
        run("ip address add " + address + " dev " + device + (address.contains(":") ? " nodad" : "")
                + "; ip link set dev " + device + " up");
    }

    /** The start of a command that runs on this host. */
    public List<String> enter() {
        return List.of("nsenter", "--net", "--target", Long.toString(keeper.pid()));
    }
}

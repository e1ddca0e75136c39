package dev.yonder.ucx;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A transport on a device that a UCX context has opened, such as rc_verbs on mlx5_0:1.
 *
 * @param auxiliary whether it serves only to set up the connections of other transports
 */
record Resource(String transport, String device, boolean auxiliary) {
    private static final Pattern LINE = Pattern.compile("resource +[0-9]+ .* flags +(\\S+) +([^/\\s]+)/(\\S+)");

    /** Reads what {@code ucp_context_print_info} writes. No call of UCX's gives the same as data. */
    static List<Resource> parse(String text) {
        return LINE.matcher(text)
                .results()
                .map(line ->
                        new Resource(line.group(2), line.group(3), line.group(1).contains("a")))
                .toList();
    }

    /** Whether it reaches a peer's memory with no help from the peer's process. */
    boolean isRdma() {
        return !auxiliary && (transport.startsWith("rc_") || isDynamicallyConnected());
    }

    boolean isDynamicallyConnected() {
        return !auxiliary && transport.startsWith("dc_");
    }

    /** Whether it carries data over an RDMA port, if only as datagrams. */
    boolean isVerbs() {
        return isRdma() || (!auxiliary && (transport.startsWith("ud_") || transport.equals("srd")));
    }

    boolean isTcp() {
        return !auxiliary && transport.equals("tcp");
    }

    /** The device without its port. */
    String adapter() {
        return device.split(":", -1)[0];
    }
}

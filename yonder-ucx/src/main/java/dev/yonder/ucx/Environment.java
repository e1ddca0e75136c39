package dev.yonder.ucx;

import dev.yonder.ucx.Native.Function;
import java.lang.foreign.Arena;

/**
 * Yonder's defaults for UCX's settings. They must be set as environment variables, which override a ucx.conf, so a
 * default is skipped where the site has set a value. No variable is changed once UCX may be reading it.
 */
final class Environment {
    static {
        // UCX would take the segmentation faults that the JVM uses for null checks as crashes.
        set("UCX_ERROR_SIGNALS", "", true);
        // Its hooks miss memory that is unmapped by a raw system call, so its cache could serve stale pages.
        set("UCX_MEM_EVENTS", "no", true);
    }

    private Environment() {}

    /** Sets what UCX reads while it loads. */
    static synchronized void beforeLoad(SiteSettings site) {
        offer(site, "UCX_DEBUG_SIGNO", "0");
        offer(site, "UCX_LOG_FILE", "stderr");
        // Where only RDMA is in use, every rank would warn of the settings for tcp below.
        offer(site, "UCX_WARN_UNUSED_ENV_VARS", "n");
    }

    /** Sets what UCX reads when it opens a context. */
    static synchronized void beforeOpen(SiteSettings site, boolean sendsInPlace) {
        // Without memory events UCX 1.13 has no cache. Its next choice is one key for the whole address space, paged on
        // demand, which is slow and opens all memory to a peer.
        offer(site, "UCX_IB_REG_METHODS", "direct");
        offer(site, "UCX_KEEPALIVE_INTERVAL", "2s");
        // With peer failure handling on, its tcp transport cuts every put into acknowledged pieces of this size.
        offer(site, "UCX_TCP_TX_SEG_SIZE", "64k");
        // A record that fits in one segment is sent and delivered without a copy.
        offer(site, "UCX_TCP_RX_SEG_SIZE", Integer.toString(UcxWorker.RECEIVE_BYTES));
        // UCX 1.13 aborts on an event for a closed connection, which an earlier event of one batch can have closed.
        offer(site, "UCX_TCP_MAX_POLL", "1");
        // A blocking connect would hold the engine lock, and UCX 1.13 aborts if one is refused on its second try.
        offer(site, "UCX_TCP_CONN_NB", "y");
        if (!sendsInPlace) {
            // UCX 1.13 aborts if a peer dies while its tcp transport has sent half a record from our memory. This makes
            // it copy.
            offer(site, "UCX_TCP_MAX_IOV", "0");
        }
    }

    private static void offer(SiteSettings site, String name, String value) {
        if (!site.has(name)) {
            set(name, value, false);
        }
    }

    private static void set(String name, String value, boolean overwrite) {
        try (Arena arena = Arena.ofConfined()) {
            Function.inLibc("setenv")
                    .call(
                            arena.allocateFrom(name).address(),
                            arena.allocateFrom(value).address(),
                            overwrite ? 1 : 0);
        }
    }
}

package dev.yonder.ucx;

import static dev.yonder.ucx.Constants.UCS_ERR_LAST;
import static dev.yonder.ucx.Constants.UCS_OK;

import dev.yonder.error.YonderException;
import dev.yonder.ucx.Native.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

/** The functions of a loaded libucp. */
final class Ucp {
    /** The oldest release that works, whose interface is the one in use. */
    static final int MAJOR = 1;

    static final int MINOR = 13;
    private static final int MINOR_WITH_SOUND_SENDS = 22;

    final String version;

    /** Whether its tcp transport hands our memory to the kernel, and does not copy it. */
    final boolean sendsInPlace;

    final Function configRead;
    final Function configModify;
    final Function configRelease;
    final Function init;
    final Function cleanup;
    final Function workerCreate;
    final Function workerDestroy;
    final Function workerAddress;
    final Function workerReleaseAddress;
    final Function workerDescriptor;
    final Function workerArm;
    final Function workerProgress;
    final Function workerSetHandler;
    final Function endpointCreate;
    final Function endpointFlush;
    final Function endpointClose;
    final Function send;
    final Function put;
    final Function get;
    final Function requestStatus;
    final Function requestFree;
    final Function memoryMap;
    final Function memoryUnmap;
    final Function keyPack;
    final Function keyRelease;
    final Function keyUnpack;
    final Function keyDestroy;
    private final Function statusText;
    private final Function setOption;

    private Ucp(SymbolLookup library) {
        version = Native.MEMORY.getString(
                Function.in(library, "ucp_get_version_string").call(0));
        String[] parts = version.split("\\.", -1);
        if (Integer.parseInt(parts[0]) != MAJOR || Integer.parseInt(parts[1]) < MINOR) {
            throw new YonderException("UCX is version " + version + ", but must be " + MAJOR + "." + MINOR
                    + " or a later " + MAJOR + ".x");
        }
        sendsInPlace = Integer.parseInt(parts[1]) >= MINOR_WITH_SOUND_SENDS;
        if (!sendsInPlace) {
            // UCX 1.13 aborts if a peer dies while its tcp transport has sent half a record from our memory. This makes
            // it copy.
            Environment.set("UCX_TCP_MAX_IOV", "0", false);
        }
        configRead = Function.in(library, "ucp_config_read");
        configModify = Function.in(library, "ucp_config_modify");
        configRelease = Function.in(library, "ucp_config_release");
        init = Function.in(library, "ucp_init_version");
        cleanup = Function.in(library, "ucp_cleanup");
        workerCreate = Function.in(library, "ucp_worker_create");
        workerDestroy = Function.in(library, "ucp_worker_destroy");
        workerAddress = Function.in(library, "ucp_worker_get_address");
        workerReleaseAddress = Function.in(library, "ucp_worker_release_address");
        workerDescriptor = Function.in(library, "ucp_worker_get_efd");
        workerArm = Function.in(library, "ucp_worker_arm");
        workerProgress = Function.in(library, "ucp_worker_progress");
        workerSetHandler = Function.in(library, "ucp_worker_set_am_recv_handler");
        endpointCreate = Function.in(library, "ucp_ep_create");
        endpointFlush = Function.in(library, "ucp_ep_flush_nbx");
        endpointClose = Function.in(library, "ucp_ep_close_nbx");
        send = Function.in(library, "ucp_am_send_nbx");
        put = Function.in(library, "ucp_put_nbx");
        get = Function.in(library, "ucp_get_nbx");
        requestStatus = Function.in(library, "ucp_request_check_status");
        requestFree = Function.in(library, "ucp_request_free");
        memoryMap = Function.in(library, "ucp_mem_map");
        memoryUnmap = Function.in(library, "ucp_mem_unmap");
        keyPack = Function.in(library, "ucp_rkey_pack");
        keyRelease = Function.in(library, "ucp_rkey_buffer_release");
        keyUnpack = Function.in(library, "ucp_ep_rkey_unpack");
        keyDestroy = Function.in(library, "ucp_rkey_destroy");
        statusText = Function.in(library, "ucs_status_string");
        setOption = Function.in(library, "ucs_global_opts_set_value");
    }

    static Ucp load(String nameOrPath) {
        Environment.prepare();
        SymbolLookup library;
        try {
            library = Native.load(nameOrPath);
        } catch (IllegalArgumentException e) {
            throw new YonderException(
                    "cannot load " + nameOrPath
                            + "; install UCX (Debian's libucx0), or set yonder.ucx.library to the file libucp.so.0",
                    e);
        }
        if (library.find("ucp_get_version_string").isEmpty()) {
            throw new YonderException(nameOrPath + " is not UCX's libucp; see yonder.ucx.library");
        }
        return new Ucp(library);
    }

    /**
     * Turns UCX's own log on or off, unless the user has chosen a level. It tells why a start fails. Later, every survivor of
     * a death would print its guesses, such as to raise somaxconn, around the one true cause.
     */
    void log(boolean on) {
        if (System.getenv("UCX_LOG_LEVEL") == null) {
            try (Arena arena = Arena.ofConfined()) {
                long level = arena.allocateFrom(on ? "warn" : "fatal").address();
                check(setOption.call(arena.allocateFrom("LOG_LEVEL").address(), level), "set its log level");
            }
        }
    }

    /** Reads a returned {@code ucs_status_t}, which is a packed enum of one byte. */
    static byte status(long result) {
        return (byte) result;
    }

    /** Whether the result of a call that does not block is an error, and neither a request nor 0 for "done". */
    static boolean isError(long result) {
        return result < 0 && result >= UCS_ERR_LAST;
    }

    String describe(long result) {
        return Native.MEMORY.getString(statusText.call(status(result)));
    }

    /** Throws unless a call that returns a status has succeeded. */
    void check(long result, String purpose) {
        if (status(result) != UCS_OK) {
            throw new YonderException("UCX " + version + " cannot " + purpose + ": " + describe(result));
        }
    }

    /** What UCX reads from the environment while it loads. Class initialisation sets it once, before any load. */
    private static final class Environment {
        static {
            // UCX would take the segmentation faults that the JVM uses for null checks as crashes.
            set("UCX_ERROR_SIGNALS", "", true);
            // Its hooks miss memory that is unmapped by a raw system call, so its cache could serve stale pages.
            set("UCX_MEM_EVENTS", "no", true);
            set("UCX_DEBUG_SIGNO", "0", false);
            set("UCX_LOG_FILE", "stderr", false);
            set("UCX_KEEPALIVE_INTERVAL", "2s", false);
            // With peer failure handling on, its tcp transport cuts every put into acknowledged pieces of this size.
            set("UCX_TCP_TX_SEG_SIZE", "64k", false);
            // A record that fits is sent from its own place, and handed over with no copy.
            set("UCX_TCP_RX_SEG_SIZE", Integer.toString(Records.RECEIVE_BYTES), false);
            // UCX 1.13 aborts on an event for a closed connection, which an earlier event of one batch can have closed.
            set("UCX_TCP_MAX_POLL", "1", false);
            // A blocking connect would hold the engine lock, and UCX 1.13 aborts if one is refused on its second try.
            set("UCX_TCP_CONN_NB", "y", false);
            // Where only RDMA is in use, every rank would warn of the settings for tcp above.
            set("UCX_WARN_UNUSED_ENV_VARS", "n", false);
        }

        static void prepare() {}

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
}

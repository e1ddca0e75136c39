package dev.yonder.ucx;

import static dev.yonder.ucx.Constants.UCS_OK;

import dev.yonder.error.YonderException;
import dev.yonder.ucx.Native.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;

/** The functions of a loaded libucp. */
final class Ucp {
    /** The oldest supported release. Yonder requests this version of the API. */
    static final int MAJOR = 1;

    static final int MINOR = 13;
    private static final int MINOR_WITH_SOUND_SENDS = 22;

    final String version;

    /** Whether its tcp transport hands our memory to the kernel, and does not copy it. */
    final boolean sendsInPlace;

    final SiteSettings siteSettings;

    final Function configRead;
    final Function configModify;
    final Function configRelease;
    final Function init;
    final Function cleanup;
    final Function contextPrint;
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
        siteSettings = new SiteSettings(System.getenv(), Native.fileOf(Function.in(library, "ucs_status_string")));
        Environment.beforeOpen(siteSettings, sendsInPlace);
        configRead = Function.in(library, "ucp_config_read");
        configModify = Function.in(library, "ucp_config_modify");
        configRelease = Function.in(library, "ucp_config_release");
        init = Function.in(library, "ucp_init_version");
        cleanup = Function.in(library, "ucp_cleanup");
        contextPrint = Function.in(library, "ucp_context_print_info");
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
        Environment.beforeLoad(
                new SiteSettings(System.getenv(), nameOrPath.contains("/") ? Path.of(nameOrPath) : null));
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
     * Turns UCX's own log on or off, unless the user has chosen a level. The log is useful during start-up, where it
     * explains failures. Afterwards it would bury the report of a peer's death under misleading hints, such as to
     * raise somaxconn.
     */
    void log(boolean on) {
        if (!siteSettings.has("UCX_LOG_LEVEL")) {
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

    String describe(long result) {
        return Native.MEMORY.getString(statusText.call(status(result)));
    }

    /** Throws unless a call that returns a status has succeeded. */
    void check(long result, String purpose) {
        if (status(result) != UCS_OK) {
            throw new YonderException("UCX " + version + " cannot " + purpose + ": " + describe(result));
        }
    }
}

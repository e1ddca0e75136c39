package dev.yonder.ucx;

import static dev.yonder.ucx.Constants.UCP_FEATURE_AM;
import static dev.yonder.ucx.Constants.UCP_FEATURE_RMA;
import static dev.yonder.ucx.Constants.UCP_FEATURE_WAKEUP;
import static dev.yonder.ucx.Constants.UCP_MEM_MAP_PARAM_FIELD_ADDRESS;
import static dev.yonder.ucx.Constants.UCP_MEM_MAP_PARAM_FIELD_LENGTH;
import static dev.yonder.ucx.Constants.UCP_PARAM_FIELD_ESTIMATED_NUM_EPS;
import static dev.yonder.ucx.Constants.UCP_PARAM_FIELD_FEATURES;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.error.YonderException;
import dev.yonder.ucx.Native.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A UCX context: the devices of one lane, and the memory that is registered with them. */
final class Context implements AutoCloseable {
    private static final int MOST_INFO_BYTES = 64 << 10;

    final Ucp ucp;
    final long handle;

    /** Whether the devices reach a peer's memory by themselves. If not, UCX emulates that with messages. */
    final boolean rdma;

    private final Set<Long> registered = new HashSet<>();

    /** Opens a context on the plan's devices, or on those of UCX's own settings if the plan names none. */
    Context(Ucp ucp, LanePlan plan) {
        this.ucp = ucp;
        this.rdma = plan.rdma();
        String devices = plan.devices();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG);
            ucp.check(ucp.configRead.call(0, 0, out.address()), "read its UCX_* settings");
            long config = out.get(JAVA_LONG, 0);
            try {
                if (!devices.isEmpty()) {
                    modify(config, "NET_DEVICES", devices, arena);
                }
                if (!rdma && !ucp.siteSettings.has("UCX_ZCOPY_THRESH")) {
                    // By its own estimates, UCX 1.22 would cut large records up and copy them twice more.
                    modify(config, "ZCOPY_THRESH", "16k", arena);
                }
                MemorySegment parameters = structure(arena);
                Field.CONTEXT_MASK.set(parameters, UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS);
                Field.CONTEXT_ENDPOINTS.set(parameters, plan.endpoints());
                Field.CONTEXT_FEATURES.set(parameters, UCP_FEATURE_AM | UCP_FEATURE_RMA | UCP_FEATURE_WAKEUP);
                ucp.check(
                        ucp.init.call(Ucp.MAJOR, Ucp.MINOR, parameters.address(), config, out.address(), 0, 0),
                        "open " + (devices.isEmpty() ? "a device" : devices)
                                + " (see yonder.ucx.devices, UCX_TLS and UCX_NET_DEVICES)");
            } finally {
                ucp.configRelease.call(config);
            }
            handle = out.get(JAVA_LONG, 0);
        }
    }

    /**
     * Lists the transports that UCX has on these devices, or on those of its own settings if the text is empty. This
     * opens no listening socket.
     */
    static List<Resource> survey(Ucp ucp, String devices) {
        try (Context context = new Context(ucp, new LanePlan(devices, true, 1));
                Arena arena = Arena.ofConfined()) {
            // The last byte stays 0, and ends the text even if it is cut short.
            MemorySegment text = arena.allocate(MOST_INFO_BYTES + 1);
            long stream = Function.inLibc("fmemopen")
                    .call(
                            text.address(),
                            MOST_INFO_BYTES,
                            arena.allocateFrom("w").address());
            if (stream == 0) {
                throw new YonderException("cannot list UCX's devices: the C library has no memory left");
            }
            ucp.contextPrint.call(context.handle, stream);
            Function.inLibc("fclose").call(stream);
            return Resource.parse(text.getString(0));
        }
    }

    private void modify(long config, String name, String value, Arena arena) {
        long result = ucp.configModify.call(
                config,
                arena.allocateFrom(name).address(),
                arena.allocateFrom(value).address());
        ucp.check(result, "take " + value + " for UCX_" + name);
    }

    static MemorySegment structure(Arena arena) {
        return arena.allocate(Field.STRUCTURE_BYTES, Long.BYTES);
    }

    /** Pins memory for the devices, and gives its handle. */
    long register(long address, long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parameters = structure(arena);
            MemorySegment out = arena.allocate(JAVA_LONG);
            Field.MAPPING_MASK.set(parameters, UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH);
            Field.MAPPING_ADDRESS.set(parameters, address);
            Field.MAPPING_LENGTH.set(parameters, bytes);
            ucp.check(
                    ucp.memoryMap.call(handle, parameters.address(), out.address()),
                    "register " + bytes + " bytes (see ulimit -l)");
            registered.add(out.get(JAVA_LONG, 0));
            return out.get(JAVA_LONG, 0);
        }
    }

    /** Does nothing once the context is closed. */
    void deregister(long memoryHandle) {
        if (registered.remove(memoryHandle)) {
            ucp.memoryUnmap.call(handle, memoryHandle);
        }
    }

    /** What a peer needs to reach registered memory. */
    byte[] key(long memoryHandle) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG, 2);
            ucp.check(
                    ucp.keyPack.call(handle, memoryHandle, out.address(), out.address() + Long.BYTES, 0, 0, 0),
                    "pack a memory key");
            byte[] key = Native.bytesAt(out.getAtIndex(JAVA_LONG, 0), out.getAtIndex(JAVA_LONG, 1));
            ucp.keyRelease.call(out.getAtIndex(JAVA_LONG, 0));
            return key;
        }
    }

    @Override
    public void close() {
        Set.copyOf(registered).forEach(this::deregister);
        ucp.cleanup.call(handle);
    }
}

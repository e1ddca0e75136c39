package dev.yonder.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/** The fields of UCX's structures that are in use. UCX only ever appends fields, and reads those that a mask names. */
enum Field {
    CONTEXT_MASK("ucp_params_t", "field_mask", 0, 8),
    CONTEXT_FEATURES("ucp_params_t", "features", 8, 8),
    CONTEXT_ENDPOINTS("ucp_params_t", "estimated_num_eps", 56, 8),
    WORKER_MASK("ucp_worker_params_t", "field_mask", 0, 8),
    WORKER_THREAD_MODE("ucp_worker_params_t", "thread_mode", 8, 4),
    ENDPOINT_MASK("ucp_ep_params_t", "field_mask", 0, 8),
    ENDPOINT_ADDRESS("ucp_ep_params_t", "address", 8, 8),
    ENDPOINT_ERROR_MODE("ucp_ep_params_t", "err_mode", 16, 4),
    ENDPOINT_ERROR_CALLBACK("ucp_ep_params_t", "err_handler.cb", 24, 8),
    ENDPOINT_ERROR_ARGUMENT("ucp_ep_params_t", "err_handler.arg", 32, 8),
    REQUEST_MASK("ucp_request_param_t", "op_attr_mask", 0, 4),
    REQUEST_FLAGS("ucp_request_param_t", "flags", 4, 4),
    REQUEST_MEMORY_HANDLE("ucp_request_param_t", "memh", 64, 8),
    HANDLER_MASK("ucp_am_handler_param_t", "field_mask", 0, 8),
    HANDLER_ID("ucp_am_handler_param_t", "id", 8, 4),
    HANDLER_FLAGS("ucp_am_handler_param_t", "flags", 12, 4),
    HANDLER_CALLBACK("ucp_am_handler_param_t", "cb", 16, 8),
    ARRIVAL_ATTRIBUTES("ucp_am_recv_param_t", "recv_attr", 0, 8),
    MAPPING_MASK("ucp_mem_map_params_t", "field_mask", 0, 8),
    MAPPING_ADDRESS("ucp_mem_map_params_t", "address", 8, 8),
    MAPPING_LENGTH("ucp_mem_map_params_t", "length", 16, 8);

    /** An upper bound on the size of these structures. */
    static final int STRUCTURE_BYTES = 256;

    final String structure;
    final String member;
    final int offset;
    final int bytes;

    Field(String structure, String member, int offset, int bytes) {
        this.structure = structure;
        this.member = member;
        this.offset = offset;
        this.bytes = bytes;
    }

    void set(MemorySegment in, long value) {
        if (bytes == Long.BYTES) {
            in.set(JAVA_LONG, offset, value);
        } else {
            in.set(JAVA_INT, offset, Math.toIntExact(value));
        }
    }
}

package dev.yonder.ucx;

/** Constants of UCX's headers, under their own names, by which a test compares them with the installed ones. */
final class Constants {
    static final long UCS_OK = 0;
    static final long UCS_ERR_BUSY = -15;
    static final long UCS_THREAD_MODE_SERIALIZED = 1;

    static final long UCP_PARAM_FIELD_FEATURES = 1;
    static final long UCP_PARAM_FIELD_ESTIMATED_NUM_EPS = 1 << 6;
    static final long UCP_FEATURE_RMA = 1 << 1;
    static final long UCP_FEATURE_WAKEUP = 1 << 4;
    static final long UCP_FEATURE_AM = 1 << 6;

    static final long UCP_WORKER_PARAM_FIELD_THREAD_MODE = 1;

    static final long UCP_EP_PARAM_FIELD_REMOTE_ADDRESS = 1;
    static final long UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE = 1 << 1;
    static final long UCP_EP_PARAM_FIELD_ERR_HANDLER = 1 << 2;
    static final long UCP_ERR_HANDLING_MODE_PEER = 1;
    static final long UCP_EP_CLOSE_FLAG_FORCE = 1;

    static final long UCP_OP_ATTR_FIELD_FLAGS = 1 << 4;
    static final long UCP_OP_ATTR_FIELD_MEMH = 1 << 8;
    static final long UCP_OP_ATTR_FLAG_NO_IMM_CMPL = 1 << 16;

    static final long UCP_AM_HANDLER_PARAM_FIELD_ID = 1;
    static final long UCP_AM_HANDLER_PARAM_FIELD_FLAGS = 1 << 1;
    static final long UCP_AM_HANDLER_PARAM_FIELD_CB = 1 << 2;
    static final long UCP_AM_FLAG_WHOLE_MSG = 1;
    static final long UCP_AM_SEND_FLAG_EAGER = 1 << 1;
    static final long UCP_AM_RECV_ATTR_FLAG_RNDV = 1 << 17;

    static final long UCP_MEM_MAP_PARAM_FIELD_ADDRESS = 1;
    static final long UCP_MEM_MAP_PARAM_FIELD_LENGTH = 1 << 1;

    private Constants() {}
}

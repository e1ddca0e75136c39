package dev.yonder.ofi;

/** The fields of libfabric's structures and tables of functions that are in use. libfabric only ever appends fields. */
enum Field {
    INFO_NEXT("fi_info", "next", 0, 8),
    INFO_CAPS("fi_info", "caps", 8, 8),
    INFO_MODE("fi_info", "mode", 16, 8),
    INFO_ADDR_FORMAT("fi_info", "addr_format", 24, 4),
    INFO_TX_ATTR("fi_info", "tx_attr", 72, 8),
    INFO_RX_ATTR("fi_info", "rx_attr", 80, 8),
    INFO_EP_ATTR("fi_info", "ep_attr", 88, 8),
    INFO_DOMAIN_ATTR("fi_info", "domain_attr", 96, 8),
    INFO_FABRIC_ATTR("fi_info", "fabric_attr", 104, 8),
    TX_OP_FLAGS("fi_tx_attr", "op_flags", 16, 8),
    TX_INJECT_SIZE("fi_tx_attr", "inject_size", 40, 8),
    TX_SIZE("fi_tx_attr", "size", 48, 8),
    RX_SIZE("fi_rx_attr", "size", 48, 8),
    EP_TYPE("fi_ep_attr", "type", 0, 4),
    EP_MAX_MSG_SIZE("fi_ep_attr", "max_msg_size", 16, 8),
    DOMAIN_NAME("fi_domain_attr", "name", 8, 8),
    DOMAIN_THREADING("fi_domain_attr", "threading", 16, 4),
    DOMAIN_DATA_PROGRESS("fi_domain_attr", "data_progress", 24, 4),
    DOMAIN_RESOURCE_MGMT("fi_domain_attr", "resource_mgmt", 28, 4),
    DOMAIN_MR_MODE("fi_domain_attr", "mr_mode", 36, 4),
    DOMAIN_MR_KEY_SIZE("fi_domain_attr", "mr_key_size", 40, 8),
    FABRIC_NAME("fi_fabric_attr", "name", 8, 8),
    FABRIC_PROV_NAME("fi_fabric_attr", "prov_name", 16, 8),
    AV_TYPE("fi_av_attr", "type", 0, 4),
    AV_COUNT("fi_av_attr", "count", 8, 8),
    CQ_SIZE("fi_cq_attr", "size", 0, 8),
    CQ_FORMAT("fi_cq_attr", "format", 16, 4),
    CQ_WAIT_OBJ("fi_cq_attr", "wait_obj", 20, 4),
    ENTRY_OP_CONTEXT("fi_cq_msg_entry", "op_context", 0, 8),
    ENTRY_LEN("fi_cq_msg_entry", "len", 16, 8),
    ERROR_OP_CONTEXT("fi_cq_err_entry", "op_context", 0, 8),
    ERROR_ERR("fi_cq_err_entry", "err", 56, 4),
    RMA_MSG_IOV("fi_msg_rma", "msg_iov", 0, 8),
    RMA_DESC("fi_msg_rma", "desc", 8, 8),
    RMA_IOV_COUNT("fi_msg_rma", "iov_count", 16, 8),
    RMA_ADDR("fi_msg_rma", "addr", 24, 8),
    RMA_RMA_IOV("fi_msg_rma", "rma_iov", 32, 8),
    RMA_RMA_IOV_COUNT("fi_msg_rma", "rma_iov_count", 40, 8),
    RMA_CONTEXT("fi_msg_rma", "context", 48, 8),
    LOCAL_IOV_BASE("iovec", "iov_base", 0, 8),
    LOCAL_IOV_LEN("iovec", "iov_len", 8, 8),
    REMOTE_ADDR("fi_rma_iov", "addr", 0, 8),
    REMOTE_LEN("fi_rma_iov", "len", 8, 8),
    REMOTE_KEY("fi_rma_iov", "key", 16, 8),
    MR_MEM_DESC("fid_mr", "mem_desc", 24, 8),
    MR_KEY("fid_mr", "key", 32, 8),
    FID_OPS("fid", "ops", 16, 8),
    FID_CLOSE("fi_ops", "close", 8, 8),
    FID_BIND("fi_ops", "bind", 16, 8),
    FID_CONTROL("fi_ops", "control", 24, 8),
    FABRIC_OPS("fid_fabric", "ops", 24, 8),
    FABRIC_DOMAIN("fi_ops_fabric", "domain", 8, 8),
    FABRIC_EQ_OPEN("fi_ops_fabric", "eq_open", 24, 8),
    FABRIC_TRYWAIT("fi_ops_fabric", "trywait", 40, 8),
    DOMAIN_OPS("fid_domain", "ops", 24, 8),
    DOMAIN_MR("fid_domain", "mr", 32, 8),
    DOMAIN_AV_OPEN("fi_ops_domain", "av_open", 8, 8),
    DOMAIN_CQ_OPEN("fi_ops_domain", "cq_open", 16, 8),
    DOMAIN_ENDPOINT("fi_ops_domain", "endpoint", 24, 8),
    MR_REG("fi_ops_mr", "reg", 8, 8),
    AV_OPS("fid_av", "ops", 24, 8),
    AV_INSERT("fi_ops_av", "insert", 8, 8),
    CQ_OPS("fid_cq", "ops", 24, 8),
    CQ_READ("fi_ops_cq", "read", 8, 8),
    CQ_READERR("fi_ops_cq", "readerr", 24, 8),
    EP_OPS("fid_ep", "ops", 24, 8),
    EP_CM("fid_ep", "cm", 32, 8),
    EP_MSG("fid_ep", "msg", 40, 8),
    EP_RMA("fid_ep", "rma", 48, 8),
    EP_GETOPT("fi_ops_ep", "getopt", 16, 8),
    CM_GETNAME("fi_ops_cm", "getname", 16, 8),
    MSG_RECV("fi_ops_msg", "recv", 8, 8),
    MSG_SEND("fi_ops_msg", "send", 32, 8),
    MSG_INJECT("fi_ops_msg", "inject", 56, 8),
    RMA_READMSG("fi_ops_rma", "readmsg", 24, 8),
    RMA_WRITEMSG("fi_ops_rma", "writemsg", 48, 8);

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

    long get(long address) {
        return bytes == Long.BYTES ? Native.MEMORY.getLong(address + offset) : Native.MEMORY.getInt(address + offset);
    }

    void set(long address, long value) {
        if (bytes == Long.BYTES) {
            Native.MEMORY.putLong(address + offset, value);
        } else {
            Native.MEMORY.putInt(address + offset, Math.toIntExact(value));
        }
    }
}

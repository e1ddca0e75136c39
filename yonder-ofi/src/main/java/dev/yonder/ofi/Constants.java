package dev.yonder.ofi;

/** libfabric's constants, by their names in its headers. */
final class Constants {
    static final long FI_MSG = 1L << 1;
    static final long FI_RMA = 1L << 2;
    static final long FI_READ = 1L << 8;
    static final long FI_WRITE = 1L << 9;
    static final long FI_RECV = 1L << 10;
    static final long FI_SEND = 1L << 11;
    static final long FI_REMOTE_READ = 1L << 12;
    static final long FI_REMOTE_WRITE = 1L << 13;
    static final long FI_COMPLETION = 1L << 24;
    static final long FI_DELIVERY_COMPLETE = 1L << 28;
    static final long FI_CONTEXT = 1L << 59;
    static final long FI_CONTEXT2 = 1L << 52;
    static final long FI_MR_LOCAL = 1L << 2;
    static final long FI_MR_VIRT_ADDR = 1L << 4;
    static final long FI_MR_ALLOCATED = 1L << 5;
    static final long FI_MR_PROV_KEY = 1L << 6;
    static final long FI_MR_ENDPOINT = 1L << 9;
    static final long FI_ADDR_UNSPEC = -1;
    static final long FI_EP_RDM = 3;
    static final long FI_THREAD_DOMAIN = 3;
    static final long FI_PROGRESS_MANUAL = 2;
    static final long FI_RM_ENABLED = 2;
    static final long FI_AV_TABLE = 2;
    static final long FI_CQ_FORMAT_MSG = 2;
    static final long FI_WAIT_NONE = 0;
    static final long FI_WAIT_FD = 3;
    static final long FI_GETWAIT = 5;
    static final long FI_ENABLE = 6;
    static final long FI_OPT_ENDPOINT = 0;
    static final long FI_OPT_EFA_EMULATED_READ = -251265023;
    static final long FI_OPT_EFA_EMULATED_WRITE = -251265022;
    static final long FI_EIO = 5;
    static final long FI_EAGAIN = 11;
    static final long FI_ENODATA = 61;
    static final long FI_ECANCELED = 125;
    static final long FI_EAVAIL = 259;

    private Constants() {}
}

package dev.yonder.internal.bootstrap.pmix;

import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;

/** The structures and constants of pmix_common.h on 64-bit Linux, under their names there. A test compares the two. */
final class PmixFormat {
    static final StructLayout PROC = structLayout(
                    sequenceLayout(256, JAVA_BYTE).withName("nspace"), JAVA_INT.withName("rank"))
            .withName("pmix_proc_t");
    static final StructLayout VALUE = structLayout(
                    JAVA_SHORT.withName("type"),
                    paddingLayout(6),
                    sequenceLayout(3, JAVA_LONG).withName("data"))
            .withName("pmix_value_t");
    static final StructLayout INFO = structLayout(
                    sequenceLayout(512, JAVA_BYTE).withName("key"),
                    JAVA_INT.withName("flags"),
                    paddingLayout(4),
                    VALUE.withName("value"))
            .withName("pmix_info_t");

    static final long PROC_RANK = offset(PROC, "rank");
    static final long VALUE_DATA = offset(VALUE, "data");
    static final long INFO_VALUE = offset(INFO, "value");

    static final int PMIX_SUCCESS = 0;
    static final int PMIX_ERR_LOST_CONNECTION = -61;
    static final int PMIX_ERR_LOST_CONNECTION_TO_SERVER = -101;
    static final int PMIX_RANK_WILDCARD = 0xFFFFFFFE;
    static final byte PMIX_GLOBAL = 3;
    static final short PMIX_BOOL = 1;
    static final short PMIX_STRING = 3;
    static final short PMIX_UINT32 = 14;
    static final String PMIX_JOB_SIZE = "pmix.job.size";
    static final String PMIX_LOCAL_SIZE = "pmix.local.size";
    static final String PMIX_COLLECT_DATA = "pmix.collect";

    private PmixFormat() {}

    private static long offset(StructLayout struct, String field) {
        return struct.byteOffset(MemoryLayout.PathElement.groupElement(field));
    }
}

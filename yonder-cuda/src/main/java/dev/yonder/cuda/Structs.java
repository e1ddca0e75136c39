package dev.yonder.cuda;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.StructLayout;

/** Structures of {@code cuda.h}, under their names there. */
final class Structs {
    static final StructLayout IPC_HANDLE = structLayout(
                    sequenceLayout(Constants.CU_IPC_HANDLE_SIZE, JAVA_BYTE).withName("reserved"))
            .withName("CUipcMemHandle");

    static final StructLayout COPY_2D = structLayout(
                    JAVA_LONG.withName("srcXInBytes"),
                    JAVA_LONG.withName("srcY"),
                    JAVA_INT.withName("srcMemoryType"),
                    paddingLayout(Integer.BYTES),
                    JAVA_LONG.withName("srcHost"),
                    JAVA_LONG.withName("srcDevice"),
                    JAVA_LONG.withName("srcArray"),
                    JAVA_LONG.withName("srcPitch"),
                    JAVA_LONG.withName("dstXInBytes"),
                    JAVA_LONG.withName("dstY"),
                    JAVA_INT.withName("dstMemoryType"),
                    paddingLayout(Integer.BYTES),
                    JAVA_LONG.withName("dstHost"),
                    JAVA_LONG.withName("dstDevice"),
                    JAVA_LONG.withName("dstArray"),
                    JAVA_LONG.withName("dstPitch"),
                    JAVA_LONG.withName("WidthInBytes"),
                    JAVA_LONG.withName("Height"))
            .withName("CUDA_MEMCPY2D");

    static final Side SOURCE = new Side("src");
    static final Side DESTINATION = new Side("dst");
    static final long WIDTH = offset("WidthInBytes");
    static final long HEIGHT = offset("Height");

    private Structs() {}

    private static long offset(String field) {
        return COPY_2D.byteOffset(groupElement(field));
    }

    /** The offsets of the fields for one side of a 2-D copy. */
    record Side(long type, long host, long device, long pitch) {
        Side(String prefix) {
            this(
                    offset(prefix + "MemoryType"),
                    offset(prefix + "Host"),
                    offset(prefix + "Device"),
                    offset(prefix + "Pitch"));
        }
    }
}

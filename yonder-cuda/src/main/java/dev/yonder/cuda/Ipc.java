package dev.yonder.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.error.GpuException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;

/**
 * Shares device memory between the processes of a host. The caller must have made its context current. An IPC handle
 * refers to a whole allocation, so a key also holds the data's offset in it.
 *
 * <pre>
 * 0                8        16                 80
 * +----------------+--------+------------------+
 * | exporter's pid | offset | CUipcMemHandle   |
 * +----------------+--------+------------------+
 * </pre>
 *
 * <p>The driver has no handles for managed memory and memory pools, opens none in the process that made it, and none of a GPU that
 * this one cannot reach. None of that is an error, since the data can go through the host.
 */
record Ipc(Library cuda) {
    private static final long PID = 0;
    private static final long OFFSET = 8;
    private static final long HANDLE = 16;

    void export(long address, MemorySegment key) {
        try (Arena arena = Arena.ofConfined()) {
            long start = cuda.result(Function.ADDRESS_RANGE, 0, address);
            MemorySegment handle = cuda.fill(arena.allocate(Structs.IPC_HANDLE), Function.IPC_HANDLE, start);
            key.asSlice(HANDLE).copyFrom(handle);
            key.set(JAVA_LONG, OFFSET, address - start);
            key.set(JAVA_LONG, PID, ProcessHandle.current().pid());
        } catch (GpuException e) {
            note(e);
        }
    }

    OptionalLong map(MemorySegment key) {
        long exporter = key.get(JAVA_LONG, PID);
        if (exporter == 0 || exporter == ProcessHandle.current().pid()) {
            return OptionalLong.empty();
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handle = arena.allocate(Structs.IPC_HANDLE).copyFrom(key.asSlice(HANDLE));
            long start = cuda.result(Function.IPC_OPEN, handle.address(), Constants.CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
            return OptionalLong.of(start + key.get(JAVA_LONG, OFFSET));
        } catch (GpuException e) {
            note(e);
            return OptionalLong.empty();
        }
    }

    void unmap(MemorySegment key, long address) {
        cuda.call(Function.IPC_CLOSE, address - key.get(JAVA_LONG, OFFSET));
    }

    private static void note(GpuException refusal) {
        System.getLogger("dev.yonder")
                .log(System.Logger.Level.DEBUG, () -> "a message goes through the host, since " + refusal.getMessage());
    }
}

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import jdk.internal.misc.Unsafe;

/**
 * Moves bytes between two ranks, with no lock, no matching and no checks. A receive must have the size of its send,
 * which is a multiple of 8. Memory is named as {@link Unsafe} names it: an array and an offset, or null and an address.
 */
abstract class Wire {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final int RANK = Integer.getInteger("rank");
    static final int PEER = 1 - RANK;
    static final boolean SHARED = System.getProperty("transport").equals("shm");

    private final double[] mine = new double[1];
    private final double[] theirs = new double[1];

    static Wire open() throws IOException {
        return SHARED ? new SharedWire() : new SocketWire();
    }

    /** Gives both ranks the same memory, which starts as zeros. */
    static MemorySegment map(String name, long bytes) {
        try (FileChannel file = FileChannel.open(Path.of(System.getProperty("folder"), name), CREATE, READ, WRITE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, Arena.global());
            // A mapped segment has a class of its own, and the JDK's accessors are fastest if they see only one.
            return MemorySegment.ofAddress(mapped.address()).reinterpret(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends the next piece if there is room, and gives the number of bytes sent. */
    abstract int write(Object base, long offset, int bytes);

    /** Receives the next piece if it has come, and gives the number of bytes received. */
    abstract int read(Object base, long offset, int bytes);

    /** Sends and receives at the same time, and returns when both are done. Either size may be 0. */
    final void exchange(Object out, long outOffset, int outBytes, Object in, long inOffset, int inBytes) {
        int sent = 0;
        int received = 0;
        int idlePolls = 0;
        while (sent < outBytes || received < inBytes) {
            int before = sent + received;
            if (sent < outBytes) {
                sent += write(out, outOffset + sent, outBytes - sent);
            }
            if (received < inBytes) {
                received += read(in, inOffset + received, inBytes - received);
            }
            // After some tens of microseconds the peer or the JIT compiler probably waits for this core.
            if (sent + received == before && ++idlePolls % (SHARED ? 16_384 : 64) == 0) {
                Thread.yield();
            }
        }
    }

    final void exchange(double[] out, int outIndex, double[] in, int inIndex, int count) {
        exchange(out, offset(outIndex), 8 * count, in, offset(inIndex), 8 * count);
    }

    final void send(double[] out, int count) {
        exchange(out, offset(0), 8 * count, out, 0, 0);
    }

    final void receive(double[] in, int count) {
        exchange(in, 0, 0, in, offset(0), 8 * count);
    }

    final void send(MemorySegment out, long offset, int bytes) {
        exchange(null, out.address() + offset, bytes, null, 0, 0);
    }

    final void receive(MemorySegment in, long offset, int bytes) {
        exchange(null, 0, 0, null, in.address() + offset, bytes);
    }

    /** Adds the two ranks' values. */
    final double sum(double value) {
        mine[0] = value;
        exchange(mine, 0, theirs, 0, 1);
        return value + theirs[0];
    }

    final void barrier() {
        sum(0);
    }

    private static long offset(int index) {
        return Unsafe.ARRAY_DOUBLE_BASE_OFFSET + 8L * index;
    }
}

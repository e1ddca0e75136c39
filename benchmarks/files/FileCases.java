import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;

/** Times calls of {@code mpi.File} on any implementation of the bindings, and prints "case,microseconds" rows. */
public class FileCases {
    private interface Step {
        void run() throws MPIException;
    }

    private static final int BYTES_EACH = 4 << 20;
    private static final int RECORD_BYTES = 100;
    private static final double SECONDS = 0.3;

    private static int rank;
    private static int size;

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        rank = MPI.COMM_WORLD.getRank();
        size = MPI.COMM_WORLD.getSize();
        File file = new File(MPI.COMM_WORLD, args[0], MPI.MODE_CREATE | MPI.MODE_RDWR);
        for (int runBytes : new int[] {8, 128, 2048, 65536}) {
            interleaved(file, runBytes);
        }
        ownBlock(file);
        records(file);
        file.close();
        time("open and close", () -> new File(MPI.COMM_WORLD, args[0], MPI.MODE_RDONLY).close());
        MPI.Finalize();
    }

    private static byte[] data(int bytes, int seed) {
        byte[] data = new byte[bytes];
        new Random(31L * seed + rank).nextBytes(data);
        return data;
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new AssertionError("rank " + rank + " did not read what it wrote");
        }
    }

    private static void interleaved(File file, int runBytes) throws MPIException {
        Datatype run = Datatype.createResized(Datatype.createContiguous(runBytes, MPI.BYTE), 0, runBytes * size);
        run.commit();
        file.setView((long) rank * runBytes, MPI.BYTE, run, "native");
        ByteBuffer written = MPI.newByteBuffer(BYTES_EACH).put(0, data(BYTES_EACH, runBytes));
        ByteBuffer read = MPI.newByteBuffer(BYTES_EACH);
        time("writeAll in runs of " + runBytes, () -> file.writeAtAll(0, written, BYTES_EACH, MPI.BYTE));
        time("readAll in runs of " + runBytes, () -> file.readAtAll(0, read, BYTES_EACH, MPI.BYTE));
        require(read.equals(written));
    }

    private static void ownBlock(File file) throws MPIException {
        file.setView((long) rank * BYTES_EACH, MPI.BYTE, MPI.BYTE, "native");
        byte[] written = data(BYTES_EACH, 0);
        byte[] read = new byte[BYTES_EACH];
        time("write of an array", () -> file.writeAt(0, written, BYTES_EACH, MPI.BYTE));
        time("read of an array", () -> file.readAt(0, read, BYTES_EACH, MPI.BYTE));
        require(Arrays.equals(read, written));
    }

    private static void records(File file) throws MPIException {
        file.setView(0, MPI.BYTE, MPI.BYTE, "native");
        byte[] record = data(RECORD_BYTES, 1);
        time("writeAll of a record", () -> file.writeAtAll((long) rank * RECORD_BYTES, record, RECORD_BYTES, MPI.BYTE));
        time("writeShared of a record", () -> file.writeShared(record, RECORD_BYTES, MPI.BYTE));
    }

    /** Doubles the number of steps until they take long enough, so the earlier batches are the warm-up. */
    private static void time(String name, Step step) throws MPIException {
        for (int steps = 1; ; steps *= 2) {
            MPI.COMM_WORLD.barrier();
            double start = MPI.wtime();
            for (int i = 0; i < steps; i++) {
                step.run();
            }
            double[] seconds = {MPI.wtime() - start};
            MPI.COMM_WORLD.allReduce(seconds, 1, MPI.DOUBLE, MPI.MAX);
            if (seconds[0] >= SECONDS && steps > 1) {
                if (rank == 0) {
                    System.out.println(name + "," + 1e6 * seconds[0] / steps);
                }
                return;
            }
        }
    }
}

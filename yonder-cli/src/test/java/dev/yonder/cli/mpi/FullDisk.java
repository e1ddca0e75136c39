package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;

/** The program that overfills a file system of 1 MiB in every way, and at last does so under the fatal handler. */
final class FullDisk extends Checks {
    private static final int TOO_MUCH = 2 << 20;

    private final String name;

    private FullDisk(String name) throws MPIException {
        this.name = name;
    }

    static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        new FullDisk(arguments[0] + "/data").run();
    }

    @Override
    void run() throws MPIException {
        File file = new File(world, name, MPI.MODE_CREATE | MPI.MODE_RDWR);
        byte[] data = new byte[TOO_MUCH];
        fails(MPI.ERR_NO_SPACE, () -> file.preallocate(TOO_MUCH));
        assertThat(file.getSize()).isZero();
        fails(MPI.ERR_NO_SPACE, () -> file.writeAtAll(0, data, rank == 1 ? TOO_MUCH : 0, MPI.BYTE));
        fails(MPI.ERR_NO_SPACE, () -> file.writeOrdered(data, TOO_MUCH, MPI.BYTE));
        fails(MPI.ERR_NO_SPACE, () -> file.write(data, TOO_MUCH, MPI.BYTE));
        fails(MPI.ERR_NO_SPACE, file.iWrite(MPI.newByteBuffer(TOO_MUCH), TOO_MUCH, MPI.BYTE)::waitFor);

        file.setSize(0);
        file.setView(8L * rank, MPI.BYTE, Datatype.createResized(MPI.LONG, 0, 8 * size), "native");
        fails(MPI.ERR_NO_SPACE, () -> file.writeAll(data, TOO_MUCH, MPI.BYTE));
        file.setSize(0);
        file.writeAll(data, 80, MPI.BYTE);
        assertThat(file.getSize()).isEqualTo(80L * size);

        file.setErrhandler(MPI.ERRORS_ARE_FATAL);
        file.writeAll(data, TOO_MUCH, MPI.BYTE);
    }
}

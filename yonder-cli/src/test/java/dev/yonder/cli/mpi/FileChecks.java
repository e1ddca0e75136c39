package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Path;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The program that checks what {@link WrittenFiles} cannot, since Open MPI differs there. It leaves two files open. */
final class FileChecks extends Checks {
    private static final int CREATE = MPI.MODE_CREATE | MPI.MODE_RDWR;

    private final Path folder;

    private FileChecks(Path folder) throws MPIException {
        this.folder = folder;
    }

    static void main(String[] arguments) throws MPIException {
        MPI.InitThread(arguments, MPI.THREAD_MULTIPLE);
        new FileChecks(Path.of(arguments[0])).run();
        MPI.Finalize();
    }

    private File open(String name, int mode) throws MPIException {
        return new File(world, folder.resolve(name).toString(), mode);
    }

    @Override
    void run() throws MPIException {
        properties();
        errors();
        requests();
        buffers();
        oddViews();
        currentDisplacement();
        open("temporary", CREATE | MPI.MODE_DELETE_ON_CLOSE);
        open("unclosed", CREATE)
                .iWriteAtAll(rank, ByteBuffer.wrap(new byte[] {(byte) rank}), 1, MPI.BYTE)
                .free();
    }

    private File scratch() throws MPIException {
        return open("scratch", CREATE | MPI.MODE_EXCL | MPI.MODE_DELETE_ON_CLOSE);
    }

    private void properties() throws MPIException {
        Info hints = new Info();
        hints.set("cb_nodes", "2");
        hints.set("access_style", "random");
        Intracomm copy = world.dup();
        File file = new File(copy, folder.resolve("scratch").toString(), CREATE, hints);
        copy.free();
        hints.set("cb_buffer_size", "4096");
        file.setView(3, MPI.INT, MPI.INT2, "internal", hints);
        FileView view = file.getView();
        assertThat(view.getDisp()).isEqualTo(3);
        assertThat(view.getEType()).isSameAs(MPI.INT);
        assertThat(view.getFileType()).isSameAs(MPI.INT2);
        assertThat(view.getDataRep()).isEqualTo("internal");
        hints.set("collective_buffering", "false");
        file.setInfo(hints);
        for (int i = 0; i < hints.size(); i++) {
            assertThat(file.getInfo().get(hints.getKey(i))).isEqualTo(hints.get(hints.getKey(i)));
        }
        assertThat(file.getGroup().getRank()).isEqualTo(rank);
        assertThat(file.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
        file.callErrhandler(MPI.ERR_IO);
        file.close();
        if (rank == 0) {
            File.delete(folder.resolve("scratch").toString(), hints);
        }
    }

    private void errors() throws MPIException {
        fails(MPI.ERR_BAD_FILE, () -> open("x".repeat(300), CREATE));
        fails(MPI.ERR_BAD_FILE, () -> new File(world, "a\0b", CREATE));
        fails(MPI.ERR_BAD_FILE, () -> new File(world, null, CREATE));
        fails(MPI.ERR_BAD_FILE, () -> File.delete(folder.toString()));
        File file = scratch();
        fails(MPI.ERR_BAD_FILE, () -> open("scratch/below", CREATE));
        fails(MPI.ERR_BUFFER, () -> file.write(new int[1], 2, MPI.INT));
        fails(MPI.ERR_BUFFER, () -> file.read(ints(1).asReadOnlyBuffer(), 1, MPI.INT));
        fails(MPI.ERR_TYPE, () -> file.writeAll(new int[1], 1, rank == 0 ? null : MPI.INT));
        fails(MPI.ERR_TYPE, () -> file.getTypeExtent(MPI.DATATYPE_NULL));
        fails(MPI.ERR_ARG, () -> file.writeAt(-1, new int[1], 1, MPI.INT));
        fails(MPI.ERR_ARG, () -> file.writeAt(Long.MAX_VALUE, new int[1], 1, MPI.INT));
        fails(MPI.ERR_ARG, () -> file.seek(-1, MPI.SEEK_CUR));
        fails(MPI.ERR_ARG, () -> file.seekShared(-1, MPI.SEEK_SET));
        fails(MPI.ERR_ARG, () -> file.setSize(-1));
        fails(MPI.ERR_NOT_SAME, () -> file.setAtomicity(rank == 0));
        fails(MPI.ERR_IO, () -> file.setView(0, MPI.INT, Datatype.createVector(2, 1, -1, MPI.INT), "native"));
        fails(MPI.ERR_OTHER, () -> file.readAllEnd(null));
        file.readAllBegin(ints(0), 1, MPI.INT);
        fails(MPI.ERR_OTHER, () -> file.readAllBegin(ints(0), 1, MPI.INT));
        assertThat(file.readAllEnd(null).getCount(MPI.INT)).isZero();
        File reader = open("scratch", MPI.MODE_RDONLY);
        fails(MPI.ERR_READ_ONLY, () -> reader.preallocate(1));
        reader.sync();
        reader.close();
        assertThat(file.getSize()).isZero();
        file.close();
        fails(MPI.ERR_FILE, file::getSize);
        fails(MPI.ERR_FILE, file::close);
    }

    private void requests() throws MPIException {
        File file = scratch();
        file.setView(0, MPI.INT, MPI.INT, "native");
        // The message comes only after the write is complete, so the wait must notice the file's request.
        IntBuffer token = ints(-1);
        Request[] both = {world.iRecv(token, 1, MPI.INT, previous, 0), file.iWriteAtAll(rank, ints(rank), 1, MPI.INT)};
        assertThat(Request.waitAny(both)).isEqualTo(1);
        world.barrier();
        world.send(ints(rank), 1, MPI.INT, next, 0);
        assertThat(Request.waitAny(both)).isZero();

        IntBuffer value = ints(-1);
        Request read = file.iReadShared(value, 1, MPI.INT);
        read.cancel();
        while (read.getStatus() == null) {
            Thread.onSpinWait();
        }
        assertThat(read.waitStatus().isCancelled()).isFalse();
        int[] seen = {1 << value.get(0)};
        world.allReduce(seen, 1, MPI.INT, MPI.BOR);
        assertThat(seen[0]).isEqualTo((1 << size) - 1);
        assertThat(file.readShared(value, 1, MPI.INT).getCount(MPI.INT)).isZero();
        file.close();
    }

    private void buffers() throws MPIException {
        File file = scratch();
        file.setView(4L * rank, MPI.INT, Datatype.createResized(MPI.INT, 0, 4 * size), "native");
        int[] reused = {1, 2};
        file.writeAllBegin(reused, 2, MPI.INT);
        reused[1] = -1;
        file.writeAllEnd(reused);
        file.preallocate(1000);
        assertThat(file.getSize()).isEqualTo(1000);
        try (Arena arena = Arena.ofConfined()) {
            IntBuffer confined = arena.allocate(20)
                    .asByteBuffer()
                    .order(ByteOrder.nativeOrder())
                    .asIntBuffer();
            file.writeAll(confined.put(0, rank), 1, MPI.INT);
            file.iReadAtAll(0, confined, 3, spaced()).waitFor();
            holds(confined, 1, 0, 2, 0, rank);
        }
        file.close();
    }

    /** Views that the standard forbids for writing, whose meaning is plain all the same. */
    private void oddViews() throws MPIException {
        File file = scratch();
        file.setView(16L * rank + 12, MPI.INT, Datatype.createVector(4, 1, -1, MPI.INT), "native");
        file.writeAll(new int[] {1, 2, 3, 4}, 4, MPI.INT);
        file.setView(
                16L * rank, MPI.INT, Datatype.createResized(Datatype.createVector(2, 1, 2, MPI.INT), 0, 4), "native");
        int[] transposed = new int[4];
        file.readAll(transposed, 4, MPI.INT);
        assertThat(transposed).containsExactly(4, 2, 3, 1);
        file.setView(0, MPI.INT, Datatype.createContiguous(0, MPI.INT), "native");
        assertThat(file.writeAll(transposed, 4, MPI.INT).getCount(MPI.INT)).isZero();
        file.close();
    }

    private void currentDisplacement() throws MPIException {
        File file = open("scratch", MPI.MODE_CREATE | MPI.MODE_WRONLY | MPI.MODE_SEQUENTIAL | MPI.MODE_DELETE_ON_CLOSE);
        for (int part = 1; part <= 2; part++) {
            file.writeOrdered(new int[1], 1, MPI.INT);
            file.setView(MPI.DISPLACEMENT_CURRENT, MPI.INT, MPI.INT, "native");
            assertThat(file.getView().getDisp()).isEqualTo(4L * size * part);
        }
        file.close();
    }
}

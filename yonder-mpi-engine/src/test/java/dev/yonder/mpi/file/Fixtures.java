package dev.yonder.mpi.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Program;
import dev.yonder.Team;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.file.Transfer.Origin;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** What the tests of files share. Ranks are threads. */
final class Fixtures {
    static final Mode CREATE = new Mode(Mode.CREATE | Mode.READ_WRITE);

    private Fixtures() {}

    /** A disk that shows each read and write to a test first. */
    record WatchedDisk(Disk disk, Consumer<MemorySegment> watcher) implements Disk {
        @Override
        public long read(long offset, MemorySegment into) {
            watcher.accept(into);
            return disk.read(offset, into);
        }

        @Override
        public void write(long offset, MemorySegment from) {
            watcher.accept(from);
            disk.write(offset, from);
        }

        @Override
        public long size() {
            return disk.size();
        }

        @Override
        public void truncate(long size) {
            disk.truncate(size);
        }

        @Override
        public void force() {
            disk.force();
        }

        @Override
        public boolean isReadable() {
            return disk.isReadable();
        }

        @Override
        public void close() {
            disk.close();
        }
    }

    /** Runs ranks on two hosts, so that rank 1 reaches rank 0's window by messages. */
    static void run(int ranks, Program program) {
        Job.runInProcess(ranks, JobOptions.defaults().with("yonder.hosts", "2"), program);
    }

    static ParallelFile open(Team team, Path path) {
        return ParallelFile.open(team, path.toString(), CREATE);
    }

    static ParallelFile open(Team team, Path path, Consumer<MemorySegment> watcher) {
        return ParallelFile.open(team, path.toString(), CREATE, disk -> new WatchedDisk(disk, watcher));
    }

    static void setView(ParallelFile file, long displacement, Layout tile) {
        file.setView(displacement, start -> new View(start, 1, tile, false));
    }

    /** Deals runs of a length to the ranks in turn. */
    static void interleave(ParallelFile file, long length) {
        Layout run = Layout.contiguous(DataType.BYTE, length);
        setView(
                file,
                file.team().rank() * length,
                run.withBounds(0, length * file.team().size()));
    }

    static byte[] filled(int count, int value) {
        byte[] bytes = new byte[count];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }

    static Transfer write(Origin origin, long offset, byte[] bytes) {
        return new Transfer(true, origin, offset, new Data(bytes, 0, bytes.length, ItemType.BYTE));
    }

    static Transfer write(byte[] bytes) {
        return write(Origin.OWN_POINTER, 0, bytes);
    }

    static Transfer read(long offset, byte[] bytes) {
        return new Transfer(false, Origin.OFFSET, offset, new Data(bytes, 0, bytes.length, ItemType.BYTE));
    }

    static void fails(int errorClass, String cause, Runnable call) {
        assertThatThrownBy(call::run)
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        RuntimeException.class,
                        e -> assertThat(Misuse.of(e).errorClass()).as("%s", e).isEqualTo(errorClass));
    }
}

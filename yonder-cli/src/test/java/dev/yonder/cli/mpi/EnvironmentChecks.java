package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import mpi.Comm;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;

final class EnvironmentChecks extends Checks {
    EnvironmentChecks() throws MPIException {}

    @Override
    void run() throws Exception {
        assertThat(MPI.isInitialized() && !MPI.isFinalized() && MPI.isThreadMain())
                .isTrue();
        assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_MULTIPLE);
        assertThat(MPI.wtime()).isLessThanOrEqualTo(MPI.wtime());
        assertThat(MPI.getVersion().getVersion()).isEqualTo(3);
        assertThat(MPI.getProcessorName()).isNotBlank();
        assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo(Integer.toString(size));
        assertThatThrownBy(() -> MPI.Init(new String[0])).hasMessageContaining("cannot be threads");
        info();
        attributes();
    }

    private void info() throws MPIException {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        Info copy = info.dup();
        info.delete("b");
        assertThat(info.get("b")).isNull();
        assertThat(List.of(copy.size(), copy.getKey(1), copy.get("b"))).containsExactly(2, "a", "1");
        fails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
        fails(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(MPI.MAX_INFO_KEY), "1"));
        info.free();
        assertThat(info.isNull()).isTrue();
        fails(MPI.ERR_INFO, info::size);
        Comm hinted = world.dupWithInfo(copy);
        assertThat(hinted.getInfo().get("a")).isEqualTo("2");
        hinted.disconnect();
    }

    private void attributes() throws MPIException {
        assertThat((Integer) world.getAttr(MPI.TAG_UB)).isGreaterThanOrEqualTo(32767);
        assertThat(world.getAttr(MPI.WTIME_IS_GLOBAL)).isEqualTo(false);
        int key = Comm.createKeyval();
        world.setAttr(key, "value");
        Comm copy = world.dup();
        world.deleteAttr(key);
        assertThat(world.getAttr(key)).isNull();
        assertThat(copy.getAttr(key)).isEqualTo("value");
        assertThat(List.of(world.getName(), copy.getName(), MPI.INT.getName()))
                .containsExactly("MPI_COMM_WORLD", "", "MPI_INT");
        fails(MPI.ERR_KEYVAL, () -> MPI.INT.setAttr(key, 1));
        fails(MPI.ERR_KEYVAL, () -> world.setAttr(MPI.TAG_UB, 1));
        Comm.freeKeyval(key);
        assertThat(copy.getAttr(key)).isEqualTo("value");
        copy.deleteAttr(key);
        fails(MPI.ERR_KEYVAL, () -> copy.getAttr(key));
        copy.free();
    }
}

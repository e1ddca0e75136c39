package dev.yonder.mpi.dynamic;

import dev.yonder.Entrance;
import dev.yonder.Job;
import dev.yonder.internal.launch.LaunchPlan;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.mpi.comm.Bridges;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.comm.Port;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Host;
import dev.yonder.mpi.process.Session;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call that starts a job on the root's machine and admits it. As under {@code mpirun}, the failure of either ends both. */
public final class Spawning {
    /** So often the root looks whether the children have ended before they came. */
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(200);

    private final Settings settings = new Settings(Map.of());
    private final long startNanos = System.nanoTime();
    private @Nullable Entrance entrance;
    private @Nullable Process launcher;

    private Spawning() {}

    /**
     * Is collective.
     *
     * @param programs is asked at the root only
     * @param dialect a class of the package {@code mpi} that the children get
     */
    public static Context spawn(Context local, int root, Supplier<List<Program>> programs, Class<?> dialect) {
        Spawning spawning = new Spawning();
        try {
            Bridges.atRoot(
                    local,
                    root,
                    () -> spawning.launch(programs.get(), dialect, local.realm().isOnOneMachine()));
            Optional<Job> joined = local.team().tryAdmit(LOOK_INTERVAL, spawning.entrance);
            while (joined.isEmpty()) {
                Bridges.atRoot(local, root, spawning::checkComing);
                joined = local.team().tryAdmit(LOOK_INTERVAL, spawning.entrance);
            }
            Context context = Bridges.between(local, joined.get());
            spawning.watch();
            return context;
        } catch (RuntimeException e) {
            Optional.ofNullable(spawning.launcher).ifPresent(Process::destroy);
            throw e;
        } finally {
            Optional.ofNullable(spawning.entrance).ifPresent(Entrance::close);
        }
    }

    /** Gives the index of this process's program among those that were spawned with it, or nothing if it was not spawned. */
    public static Optional<Integer> programIndex() {
        // A process that a child starts inherits the variable, but has another launcher or none.
        String[] fields =
                System.getenv().getOrDefault(ChildLauncher.PROGRAM, "").split(":", 2);
        return fields.length == 2 && fields[0].equals(System.getenv("YONDER_LAUNCHER_PID"))
                ? Optional.of(Integer.parseInt(fields[1]))
                : Optional.empty();
    }

    /** Connects a spawned job to its parents, or gives a null context. Collective. */
    public static Context joinParents(Context world) {
        return programIndex().isEmpty()
                ? Context.ofNull()
                : Bridges.connect(world, Port.parse(System.getenv(ChildLauncher.PORT)));
    }

    private String launch(List<Program> programs, Class<?> dialect, boolean onOneMachine) {
        programs.forEach(program -> Checks.require(
                program.processes() >= 0,
                ErrorClass.ARG,
                "cannot spawn a number of processes that is",
                program.processes()));
        int all =
                Math.toIntExact(programs.stream().mapToLong(Program::processes).sum());
        LaunchPlan.checkProcesses(all);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                Program.classPathOf(Job.class, ChildLauncher.class),
                ChildLauncher.class.getName(),
                Long.toString(ProcessHandle.current().pid())));
        for (Program program : programs) {
            List<String> words = program.words(dialect, all);
            command.addAll(
                    List.of("" + program.processes(), program.hints().getOrDefault("wdir", "."), "" + words.size()));
            command.addAll(words);
        }
        Port.Open open = Port.open(onOneMachine ? null : Host.name());
        entrance = open.entrance();
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(Redirect.INHERIT).redirectError(Redirect.INHERIT);
        inherit(builder.environment());
        builder.environment().put(ChildLauncher.PORT, open.port().name());
        try {
            launcher = builder.start();
            launcher.getOutputStream().close();
        } catch (IOException e) {
            throw new Misuse(ErrorClass.SPAWN, "cannot start the children's launcher: " + e.getMessage(), e);
        }
        return "";
    }

    /** The children need this job's settings to be admitted, but must not take its way of starting for their own. */
    private void inherit(Map<String, String> environment) {
        for (Setting setting : Setting.values()) {
            if (setting == Setting.RANKS || setting.key().startsWith("yonder.rendezvous.")) {
                environment.remove(setting.variable());
            } else if (!settings.text(setting).equals(setting.defaultText())) {
                environment.put(setting.variable(), settings.text(setting));
            }
        }
        environment.put(Setting.MPI_NAMES.variable(), Names.scope());
    }

    private String checkComing() {
        Process started = Objects.requireNonNull(launcher);
        if (!started.isAlive()) {
            throw new Misuse(
                    ErrorClass.SPAWN,
                    "the spawned processes ended with status " + started.exitValue() + " before MPI.Init");
        }
        Checks.require(
                System.nanoTime() - startNanos < settings.number(Setting.START_TIMEOUT),
                ErrorClass.SPAWN,
                "the spawned processes have not called MPI.Init after " + settings.describe(Setting.START_TIMEOUT));
        return "";
    }

    /** The children's output passes through this process's, so it outlasts them. */
    private void watch() {
        if (launcher == null) {
            return;
        }
        CompletableFuture<Integer> status = launcher.onExit().thenApply(Process::exitValue);
        var _ = status.thenAccept(code -> {
            if (code != 0) {
                Session.abortIfRunning(code, failure(code));
            }
        });
        Session.current().afterEnd(() -> {
            if (status.join() != 0) {
                throw failure(status.join());
            }
        });
    }

    private static Misuse failure(int status) {
        return new Misuse(ErrorClass.PROC_ABORTED, "the spawned processes have failed with status " + status);
    }
}

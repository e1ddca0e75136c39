package dev.yonder.cli.launch;

import dev.yonder.cli.program.EntryPoint;
import dev.yonder.cli.program.MpiDialect;
import dev.yonder.internal.launch.LaunchPlan;
import dev.yonder.internal.launch.RankFlags;
import dev.yonder.internal.launch.Supervisor;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.mpi.process.RankVariables;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The options of one job. A subcommand runs a class of its own with {@code new
 * Launch(2).transport("shm").run(EntryPoint.ofOwnClass(Cases.class), arguments)}.
 */
public final class Launch {
    private static final int NO_RANK = -1;
    private static final int HIGHEST_PORT = 65_535;

    private final int ranks;
    private final Map<Setting, String> settings = new EnumMap<>(Setting.class);
    private final List<String> jvmOptions = new ArrayList<>();
    private boolean tagOutput;
    private boolean keepGoing;
    private int restarts;
    private Optional<Duration> timeout = Optional.empty();
    private int debugRank = NO_RANK;
    private int debugPort;

    public Launch(int ranks) {
        if (ranks < 1) {
            throw new IllegalArgumentException("-n is " + ranks + ", but a job needs at least 1 rank");
        }
        this.ranks = ranks;
    }

    public Launch transport(String name) {
        settings.put(Setting.TRANSPORT, name);
        return this;
    }

    public Launch seed(long seed) {
        settings.put(Setting.SIM_SEED, Long.toString(seed));
        return this;
    }

    /** Adds options for the ranks' JVMs. Those that set Yonder's own settings are checked here, once. */
    public Launch jvmOptions(List<String> options) {
        for (String option : options) {
            if (option.startsWith("-Dyonder.")) {
                String[] parts = option.substring("-D".length()).split("=", 2);
                settings.put(Setting.of(parts[0]), parts.length == 2 ? parts[1] : "");
            } else if (option.startsWith("-") || option.startsWith("@")) {
                jvmOptions.add(option);
            } else {
                throw new IllegalArgumentException(
                        "-J takes one JVM option, such as -J-Xmx2g or -J--add-modules=NAME, not '" + option + "'");
            }
        }
        return this;
    }

    public Launch tagOutput(boolean tagOutput) {
        this.tagOutput = tagOutput;
        return this;
    }

    public Launch keepGoing(boolean keepGoing) {
        this.keepGoing = keepGoing;
        return this;
    }

    public Launch restarts(int restarts) {
        if (restarts < 0) {
            throw new IllegalArgumentException("--restart is " + restarts + ", but must be 0 or more");
        }
        this.restarts = restarts;
        return this;
    }

    public Launch timeout(Duration timeout) {
        this.timeout = Optional.of(timeout);
        return this;
    }

    /** Makes a rank wait for a debugger, and the others wait for that rank. */
    public Launch debug(int rank, int port) {
        if (rank < 0 || rank >= ranks) {
            throw new IllegalArgumentException("--debug is " + rank + ", but the ranks are 0 to " + (ranks - 1));
        }
        if (port < 0 || port > HIGHEST_PORT) {
            throw new IllegalArgumentException("--debug-port is " + port + ", but must be 0 to " + HIGHEST_PORT);
        }
        debugRank = rank;
        debugPort = port;
        settings.putIfAbsent(Setting.START_TIMEOUT, "24h");
        // A JVM that stands at a breakpoint cannot act on SIGTERM.
        settings.putIfAbsent(Setting.SHUTDOWN_GRACE, "1s");
        return this;
    }

    /** Throws if the options are wrong, so that a caller can find out before it compiles anything. */
    public void check() {
        if (isSimulated() && tagOutput) {
            throw new IllegalArgumentException("--tag-output needs a process per rank, and sim runs all in one");
        }
        if (isSimulated() && restarts > 0) {
            throw new IllegalArgumentException("--restart needs a process per rank, and sim runs all in one");
        }
        LaunchPlan.checkProcesses(processes());
    }

    /** Runs the job, and returns its exit status. */
    public int run(EntryPoint program, List<String> arguments) {
        return Supervisor.run(plan(program, arguments));
    }

    /**
     * Returns the command of one rank that another launcher starts. The rank count of this launch is then the number of
     * ranks on this machine.
     */
    public List<String> rankCommand(EntryPoint program, List<String> arguments) {
        return command(RankFlags.javaInPlace(ranks, jvmOptions), program, arguments);
    }

    private LaunchPlan plan(EntryPoint program, List<String> arguments) {
        check();
        boolean simulated = isSimulated();
        if (simulated) {
            settings.put(Setting.RANKS, Integer.toString(ranks));
        }
        List<String> command = command(RankFlags.java(processes(), jvmOptions), program, arguments);
        int debugged = simulated ? Math.min(debugRank, 0) : debugRank;
        return new LaunchPlan(
                processes(),
                rank -> Stream.of(
                                program.dialect() == MpiDialect.OPEN_MPI && !simulated
                                        ? RankVariables.command(rank, ranks)
                                        : List.<String>of(),
                                rank == debugged ? withDebugger(command) : command)
                        .flatMap(List::stream)
                        .toList(),
                simulated,
                tagOutput,
                keepGoing,
                restarts,
                timeout,
                Duration.ofNanos(new Settings(settings).number(Setting.SHUTDOWN_GRACE)));
    }

    private List<String> command(List<String> java, EntryPoint program, List<String> arguments) {
        List<String> command = new ArrayList<>(java);
        settings.forEach((setting, value) -> command.add("-D" + setting.key() + "=" + value));
        command.addAll(jvmOptions);
        command.addAll(program.javaArguments());
        command.addAll(arguments);
        return command;
    }

    private List<String> withDebugger(List<String> command) {
        List<String> debugged = new ArrayList<>(command);
        String loopback = InetAddress.getLoopbackAddress() instanceof Inet4Address ? "127.0.0.1:" : "[::1]:";
        debugged.add(1, "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=" + loopback + debugPort);
        return debugged;
    }

    private boolean isSimulated() {
        return new Settings(settings).is(Setting.TRANSPORT, "sim");
    }

    private int processes() {
        return isSimulated() ? 1 : ranks;
    }
}

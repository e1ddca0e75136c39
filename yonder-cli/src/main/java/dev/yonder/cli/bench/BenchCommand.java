package dev.yonder.cli.bench;

import dev.yonder.cli.launch.Launch;
import dev.yonder.cli.program.EntryPoint;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Starts the two ranks that measure. */
@Command(name = "bench", description = "Times operations between two ranks on this machine.", sortOptions = false)
public final class BenchCommand implements Callable<Integer> {
    @Option(names = "--csv", description = "Prints case,bytes,ns, by default for the cases that are compared with MPI.")
    boolean csv;

    @Option(names = "--transport", paramLabel = "T", description = "The transport; 'yonder info' lists them.")
    @Nullable
    String transport;

    @Option(names = "--quick", description = "Checks that the cases work. With no warm-up, the times mean little.")
    boolean quick;

    @Option(names = "--mpi", description = "Makes the calls through package mpi, as an MPI program does.")
    boolean mpi;

    @Option(names = "-J", paramLabel = "OPTION", description = "An option for each rank's JVM, such as a profiler's.")
    List<String> jvmOptions = new ArrayList<>();

    @Parameters(
            paramLabel = "CASE",
            completionCandidates = Names.class,
            description = "The cases to print, of: ${COMPLETION-CANDIDATES}.")
    List<String> names = new ArrayList<>();

    @Override
    public Integer call() {
        List<String> known =
                mpi ? MpiSuite.CASES.stream().map(Case::name).distinct().toList() : Cases.names();
        for (String name : names) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(
                        "there is no case '" + name + "'; there are " + String.join(", ", known));
            }
        }
        Launch launch = new Launch(2).jvmOptions(jvmOptions);
        if (transport != null) {
            launch.transport(transport);
        }
        return launch.run(
                EntryPoint.ofOwnClass(mpi ? MpiSuite.class : Suite.class), new Suite(csv, quick, names).arguments());
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Cases.names().iterator();
        }
    }
}

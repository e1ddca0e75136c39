package dev.yonder.cli;

import dev.yonder.cli.program.EntryPoint;
import dev.yonder.cli.program.MpiDialect;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Tells a plain {@code javac} or {@code java} where Yonder is. */
@Command(name = "classpath", description = "Prints the class path of Yonder's libraries.")
final class ClassPathCommand implements Runnable {
    @Option(names = "--mpj", description = "With package mpi of MPJ Express in place of Open MPI's.")
    boolean mpj;

    @Override
    public void run() {
        System.out.println(EntryPoint.libraries(mpj ? MpiDialect.MPJ : MpiDialect.OPEN_MPI));
    }
}

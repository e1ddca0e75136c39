package dev.yonder.cli;

import dev.yonder.cli.launch.Launch;
import dev.yonder.internal.launch.RankFlags;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints the command line of one rank, with a zero byte before each word. The {@code yonder} script then execs it. */
@Command(
        name = "exec",
        description = "Becomes one rank of a job that mpiexec, mpirun, srun or a rendezvous connects.",
        customSynopsis = "LAUNCHER yonder exec [-J OPTION] (FILE.java | -jar JAR | -cp PATH MAIN) [ARGS]",
        sortOptions = false)
final class ExecCommand implements Runnable {
    @Mixin
    ProgramOptions program = new ProgramOptions();

    @Override
    public void run() {
        Launch launch = new Launch(RankFlags.processesOnMachine()).jvmOptions(program.jvmOptions);
        launch.check();
        System.out.print("\0" + String.join("\0", launch.rankCommand(program.entryPoint(), program.arguments())));
        System.out.flush();
    }
}

package dev.yonder.cli;

import dev.yonder.error.YonderException;
import dev.yonder.internal.platform.NamelessFile;
import dev.yonder.internal.status.RunningJob;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows what the ranks of a running job are doing. */
@Command(name = "status", description = "Shows what each rank of a running job of yours waits for, and where.")
final class StatusCommand implements Runnable {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "The process id of a rank, or of what started it. Needed if several jobs run.")
    @Nullable
    String process;

    @Override
    public void run() {
        if (process != null && !process.matches("[0-9]{1,18}")) {
            throw new IllegalArgumentException("JOB is '" + process + "', but must be a process id");
        }
        if (!NamelessFile.isSupported()) {
            throw new YonderException("status finds ranks through Linux's /proc, which this system lacks");
        }
        List<RunningJob> jobs =
                RunningJob.among(ProcessHandle.allProcesses(), warning -> System.err.println("yonder: " + warning));
        if (process != null) {
            show(jobs, Long.parseLong(process));
        } else if (jobs.isEmpty()) {
            throw new YonderException("no job of yours runs on this host");
        } else if (jobs.size() == 1) {
            System.out.println(jobs.getFirst().status());
        } else {
            jobs.forEach(job -> System.out.println(job.title()));
            System.out.println("Choose one with 'yonder status JOB'.");
        }
    }

    private static void show(List<RunningJob> jobs, long named) {
        List<RunningJob> chosen =
                jobs.stream().filter(job -> job.isKnownAs(named)).toList();
        if (chosen.isEmpty()) {
            throw new YonderException("process " + named
                    + " is no rank of a job of yours on this host, and has started none; 'yonder status' lists them");
        }
        chosen.forEach(job -> System.out.println(job.status()));
    }
}

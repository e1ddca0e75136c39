package dev.yonder.cli;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.address.StatusCall;
import dev.yonder.internal.observe.status.RunningJob;
import dev.yonder.internal.platform.NamelessFile;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what the ranks of a running job are doing. */
@Command(name = "status", description = "Shows what each rank of a running job of yours waits for, and where.")
final class StatusCommand implements Runnable {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = {
                "The process id of a rank, or of what started it. Needed if several jobs run.",
                "Or the job's address as HOST:PORT, for its ranks on all hosts."
            })
    @Nullable
    String job;

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            description = "Holds the secret of the job at an address. Without it, YONDER_RENDEZVOUS_SECRET does.")
    @Nullable
    Path secretFile;

    @Override
    public void run() {
        if (job != null && job.contains(":")) {
            StatusCall.ask(settingsFor(job)).forEach(System.out::println);
        } else if (secretFile != null) {
            throw new IllegalArgumentException("--secret-file needs the job's address, such as node0:7400");
        } else {
            showOnThisHost(job);
        }
    }

    private Settings settingsFor(String address) {
        Settings settings = new Settings(
                secretFile == null
                        ? Map.of(Setting.RENDEZVOUS_ADDRESS, address)
                        : Map.of(Setting.RENDEZVOUS_ADDRESS, address, Setting.RENDEZVOUS_SECRET, read(secretFile)));
        if (settings.text(Setting.RENDEZVOUS_SECRET).isEmpty()) {
            throw new IllegalArgumentException("asking the job at " + address + " needs its secret, in "
                    + Setting.RENDEZVOUS_SECRET.variable() + " or in the file that --secret-file names");
        }
        return settings;
    }

    private static String read(Path secretFile) {
        try {
            return Files.readString(secretFile).strip();
        } catch (IOException e) {
            throw new YonderException("cannot read the secret from " + secretFile + ": " + e, e);
        }
    }

    private static void showOnThisHost(@Nullable String process) {
        if (process != null && !process.matches("[0-9]{1,18}")) {
            throw new IllegalArgumentException("JOB is '" + process + "', but must be a process id or HOST:PORT");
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

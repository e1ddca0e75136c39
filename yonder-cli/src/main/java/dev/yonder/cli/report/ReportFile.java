package dev.yonder.cli.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.internal.observe.meter.CounterSnapshot;
import dev.yonder.internal.platform.NamelessFile;
import dev.yonder.internal.settings.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;

/** Collects the counters of a job's ranks in a nameless file, and writes the page once the job has ended in any way. */
public final class ReportFile {
    private static final String LABEL = "yonder-counters";
    private static final long SHUTDOWN_SECONDS = 10;

    private final Path page;

    /** Checks the path at once, so that a long job does not end with a report that cannot be written. */
    public ReportFile(Path page) {
        this.page = page;
        String name = page.toString().toLowerCase(Locale.ROOT);
        Path folder = page.toAbsolutePath().getParent();
        if (!name.endsWith(".html") && !name.endsWith(".htm")) {
            throw refusal("must end in .html, so that it overwrites no program");
        } else if (Files.isDirectory(page)) {
            throw refusal("that is a folder");
        } else if (folder == null || !Files.isDirectory(folder)) {
            throw refusal("there is no folder " + folder);
        } else if (!Files.isWritable(Files.exists(page) ? page : folder)) {
            throw refusal("that may not be written");
        } else if (!NamelessFile.isSupported()) {
            throw refusal("ranks hand in their counters through Linux's /proc, which this system lacks");
        }
    }

    private IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException("--report is '" + page + "', but " + reason);
    }

    /**
     * Runs a job and reports on it.
     *
     * @param job takes further options for the ranks' JVMs, and gives the exit status
     * @return that status, or 1 if the job went well and the page cannot be written
     */
    public int runAndReport(String program, int ranks, ToIntFunction<List<String>> job) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        // After Ctrl-C the JVM exits as soon as its shutdown hooks end, so this hook waits until the page is written.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> over.completeOnTimeout(false, SHUTDOWN_SECONDS, TimeUnit.SECONDS)
                        .join()));
        try (FileChannel _ = NamelessFile.create(LABEL)) {
            Path counters =
                    NamelessFile.heldBy(ProcessHandle.current().pid(), LABEL).getFirst();
            int status = job.applyAsInt(List.of(
                    "-D" + Setting.COUNTERS.key() + "=true", "-D" + Setting.COUNTERS_FILE.key() + "=" + counters));
            int cores = Runtime.getRuntime().availableProcessors();
            return write(new Profile(program, ranks, cores, status, read(counters))) || status != 0 ? status : 1;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot collect the ranks' counters: " + e, e);
        } finally {
            over.complete(true);
        }
    }

    private static List<CounterSnapshot> read(Path counters) throws IOException {
        List<CounterSnapshot> snapshots = new ArrayList<>();
        for (String line : Files.readAllLines(counters, ISO_8859_1)) {
            try {
                snapshots.add(CounterSnapshot.parse(line));
            } catch (IllegalArgumentException e) {
                System.err.println("yonder: the report leaves out a rank: " + e.getMessage());
            }
        }
        return snapshots;
    }

    private boolean write(Profile profile) {
        try {
            Files.write(page, Page.of(profile).getBytes(UTF_8));
            return true;
        } catch (IOException e) {
            System.err.println("yonder: cannot write the report " + page + ": " + e.getMessage());
            return false;
        }
    }
}

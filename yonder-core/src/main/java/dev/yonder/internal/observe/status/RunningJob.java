package dev.yonder.internal.observe.status;

import dev.yonder.internal.platform.NamelessFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The processes that one job of this user has on this host, whoever started them. */
public final class RunningJob {
    private final List<StatusEndpoint> endpoints = new ArrayList<>();

    private RunningJob() {}

    /** The jobs that have a rank in one of these processes, oldest first. */
    public static List<RunningJob> among(Stream<ProcessHandle> processes, Consumer<String> warnings) {
        List<StatusEndpoint> endpoints = new ArrayList<>(StatusEndpoint.find(processes, warnings));
        endpoints.sort(Comparator.comparing(
                        (StatusEndpoint endpoint) -> endpoint.heading().job() == 0)
                .thenComparingInt(endpoint -> endpoint.heading().firstRank()));
        List<RunningJob> jobs = new ArrayList<>();
        for (StatusEndpoint endpoint : endpoints) {
            RunningJob job = jobs.stream()
                    .filter(known -> known.endpoints.stream().allMatch(endpoint::belongsWith))
                    .findFirst()
                    .orElseGet(RunningJob::new);
            if (job.endpoints.isEmpty()) {
                jobs.add(job);
            }
            job.endpoints.add(endpoint);
        }
        jobs.sort(Comparator.comparingLong(RunningJob::startMillis));
        return jobs;
    }

    /**
     * For a launcher, the status of the job that it has started, where the system allows. With {@code orNone}, it
     * also says that there is none.
     */
    public static Optional<String> statusOfChildren(boolean orNone) {
        if (!NamelessFile.isSupported()) {
            return Optional.empty();
        }
        List<String> texts = new ArrayList<>();
        among(ProcessHandle.current().children(), texts::add).forEach(job -> texts.add(job.status()));
        if (texts.isEmpty() && orNone) {
            texts.add("no process is in a job: none has come to Job.run or Job.join, or all have left");
        }
        return texts.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", texts));
    }

    /** Whether a process is one of the job's, or started one, directly or not. */
    public boolean isKnownAs(long process) {
        return endpoints.stream()
                .flatMap(endpoint -> Stream.iterate(
                        ProcessHandle.of(endpoint.process()),
                        Optional::isPresent,
                        child -> child.flatMap(ProcessHandle::parent)))
                .flatMap(Optional::stream)
                .anyMatch(ancestor -> ancestor.pid() == process);
    }

    /** One line, which names the job by the process of its first rank here. */
    public String title() {
        int size = size();
        int here = endpoints.stream()
                .mapToInt(endpoint -> endpoint.heading().ranks())
                .sum();
        long nanos = Math.max(0, System.currentTimeMillis() - startMillis()) * 1_000_000;
        return "job " + endpoints.getFirst().process() + ": " + size + (size == 1 ? " rank" : " ranks")
                + (here < size ? ", " + here + " found on this host" : "") + ", started " + Formatting.time(nanos)
                + " ago";
    }

    /** Asks every rank, which takes a few seconds if one does not answer. */
    public String status() {
        return title() + "\n"
                + String.join("\n", LocalStatusQuery.of(endpoints, size()).lines());
    }

    private int size() {
        return endpoints.getFirst().heading().size();
    }

    private long startMillis() {
        return endpoints.stream()
                .mapToLong(endpoint -> endpoint.heading().startMillis())
                .min()
                .orElseThrow();
    }
}

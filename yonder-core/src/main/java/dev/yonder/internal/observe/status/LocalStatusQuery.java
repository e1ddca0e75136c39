package dev.yonder.internal.observe.status;

import dev.yonder.internal.platform.ProcessState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Asks all of a job's processes at once, and waits for those that can answer. */
final class LocalStatusQuery {
    private static final long PAUSE_NANOS = 10_000_000;
    private static final String ENDED = "has just ended";

    private final JobStatus status;
    private final List<Question> open = new ArrayList<>();

    private LocalStatusQuery(int size) {
        this.status = new JobStatus(size);
    }

    static JobStatus of(List<StatusEndpoint> endpoints, int size) {
        LocalStatusQuery query = new LocalStatusQuery(size);
        endpoints.forEach(query::ask);
        long deadline = System.nanoTime() + JobStatus.PATIENCE.toNanos();
        while (!query.open.isEmpty()) {
            LockSupport.parkNanos(PAUSE_NANOS);
            boolean late = System.nanoTime() - deadline > 0;
            query.open.removeIf(question -> query.settle(question, late));
        }
        return query.status;
    }

    private void ask(StatusEndpoint endpoint) {
        status.locate(endpoint.heading().firstRank(), endpoint.heading().ranks(), endpoint.process());
        try {
            StatusFile statusFile = StatusFile.open(endpoint.path());
            try {
                if (statusFile.heading().isEmpty()) {
                    throw new IOException("the descriptor has been reused");
                }
                statusFile.ask();
                open.add(new Question(endpoint, statusFile));
            } catch (IOException e) {
                statusFile.close();
                throw e;
            }
        } catch (IOException e) {
            markAbsent(endpoint, failure(endpoint, e));
        }
    }

    /** Returns true once the process has answered or is known not to. */
    private boolean settle(Question question, boolean late) {
        StatusEndpoint endpoint = question.endpoint;
        try {
            Optional<List<RankStatus>> answer = question.statusFile.answer();
            ProcessState state = ProcessState.of(endpoint.process());
            if (answer.isPresent()) {
                answer.get().forEach(status::add);
            } else if (state == ProcessState.STOPPED) {
                markAbsent(endpoint, "is stopped by a signal or a debugger");
            } else if (state == ProcessState.ENDED || !endpoint.isHeld()) {
                markAbsent(endpoint, ENDED);
            } else if (late) {
                markAbsent(endpoint, JobStatus.SILENT);
            } else {
                return false;
            }
        } catch (IOException e) {
            markAbsent(endpoint, failure(endpoint, e));
        }
        question.statusFile.close();
        return true;
    }

    private static String failure(StatusEndpoint endpoint, IOException cause) {
        return endpoint.isHeld() ? "cannot be asked: " + cause : ENDED;
    }

    private void markAbsent(StatusEndpoint endpoint, String reason) {
        for (int i = 0; i < endpoint.heading().ranks(); i++) {
            status.markAbsent(endpoint.heading().firstRank() + i, reason);
        }
    }

    private record Question(StatusEndpoint endpoint, StatusFile statusFile) {}
}

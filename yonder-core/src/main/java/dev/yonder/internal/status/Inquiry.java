package dev.yonder.internal.status;

import dev.yonder.internal.platform.ProcessState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Asks all of a job's processes at once, and waits for those that can answer. */
final class Inquiry {
    private static final long PAUSE_NANOS = 10_000_000;
    private static final String ENDED = "has just ended";

    private final JobStatus status;
    private final List<Question> open = new ArrayList<>();

    private Inquiry(int size) {
        this.status = new JobStatus(size);
    }

    static JobStatus of(List<Post> posts, int size) {
        Inquiry inquiry = new Inquiry(size);
        posts.forEach(inquiry::ask);
        long deadline = System.nanoTime() + JobStatus.PATIENCE.toNanos();
        while (!inquiry.open.isEmpty()) {
            LockSupport.parkNanos(PAUSE_NANOS);
            boolean late = System.nanoTime() - deadline > 0;
            inquiry.open.removeIf(question -> inquiry.settle(question, late));
        }
        return inquiry.status;
    }

    private void ask(Post post) {
        status.locate(post.heading().firstRank(), post.heading().ranks(), post.process());
        try {
            Board board = Board.open(post.path());
            try {
                if (board.heading().isEmpty()) {
                    throw new IOException("the descriptor has been reused");
                }
                board.ask();
                open.add(new Question(post, board));
            } catch (IOException e) {
                board.close();
                throw e;
            }
        } catch (IOException e) {
            excuse(post, failure(post, e));
        }
    }

    /** Tells whether there is no more to wait for. */
    private boolean settle(Question question, boolean late) {
        Post post = question.post;
        try {
            Optional<List<RankView>> answer = question.board.answer();
            ProcessState state = ProcessState.of(post.process());
            if (answer.isPresent()) {
                answer.get().forEach(status::add);
            } else if (state == ProcessState.STOPPED) {
                excuse(post, "is stopped by a signal or a debugger");
            } else if (state == ProcessState.ENDED || !post.isHeld()) {
                excuse(post, ENDED);
            } else if (late) {
                excuse(post, JobStatus.SILENT);
            } else {
                return false;
            }
        } catch (IOException e) {
            excuse(post, failure(post, e));
        }
        question.board.close();
        return true;
    }

    private static String failure(Post post, IOException cause) {
        return post.isHeld() ? "cannot be asked: " + cause : ENDED;
    }

    private void excuse(Post post, String reason) {
        for (int i = 0; i < post.heading().ranks(); i++) {
            status.excuse(post.heading().firstRank() + i, reason);
        }
    }

    private record Question(Post post, Board board) {}
}

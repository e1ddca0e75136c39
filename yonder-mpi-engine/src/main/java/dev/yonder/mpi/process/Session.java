package dev.yonder.mpi.process;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** This process's one stay in a job. It is static because MPI's world is. */
public final class Session {
    private static final int FAILED = 1;
    private static final int HIGHEST_STATUS = 255;

    private static volatile @Nullable Session running;
    private static volatile boolean started;

    private final Realm world;
    private final List<Runnable> endings = new CopyOnWriteArrayList<>();
    private final List<Runnable> afterwards = new CopyOnWriteArrayList<>();
    private final Set<Realm> bridges = ConcurrentHashMap.newKeySet();
    private final int threadLevel;
    private final Thread mainThread = Thread.currentThread();

    private Session(Job job, int threadLevel) {
        this.world = Realm.ofWorld(job);
        this.threadLevel = threadLevel;
    }

    /** Joins the job. Collective. */
    public static synchronized Session start(int threadLevel) {
        if (started) {
            throw new IllegalStateException("MPI was initialized before. A process can be one rank, once, so ranks"
                    + " cannot be threads of one JVM");
        }
        // MPI consumes a message that its receive has no room for, and lets the last rank send to itself.
        Job job = Job.joinAsOwner(
                JobOptions.defaults().with("yonder.message.oversized", "drop").with("yonder.message.alone", "wait"));
        Session session = new Session(job, threadLevel);
        running = session;
        started = true;
        endJobOnUncaughtExceptions();
        return session;
    }

    /** Without this, a thread that outlives the failed one would keep the process alive, and its peers waiting. */
    private static void endJobOnUncaughtExceptions() {
        Thread.UncaughtExceptionHandler previous = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (previous != null) {
                previous.uncaughtException(thread, failure);
            }
            abortIfRunning(FAILED, failure);
            if (previous == null) {
                System.err.print("Exception in thread \"" + thread.getName() + "\" " + traceOf(failure));
            }
        });
    }

    /** Leaves the job, and waits until every rank has. */
    public static void end() {
        Session session = current();

        List<RuntimeException> failures = new ArrayList<>();
        try {
            runEach(session.endings, failures);
        } finally {
            running = null;
            runEach(List.of(session::leaveAll), failures);
        }
        runEach(session.afterwards, failures);
        if (!failures.isEmpty()) {
            failures.stream().distinct().skip(1).forEach(failures.getFirst()::addSuppressed);
            throw failures.getFirst();
        }
    }

    /** One step's failure must not leave a file open, a child running or a name published. */
    private static void runEach(List<Runnable> steps, List<RuntimeException> failures) {
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (RuntimeException e) {
                failures.add(e);
            }
        }
    }

    /** Leaves all jobs at once, since a peer may be waiting for this process in any of them. */
    private void leaveAll() {
        List<CompletableFuture<?>> leavings = new ArrayList<>();
        bridges.forEach(bridge -> leavings.add(bridge.leave()));
        job().close();
        leavings.forEach(CompletableFuture::join);
    }

    Set<Realm> bridges() {
        return bridges;
    }

    /** Has {@link #end} run an action once this process has left its jobs. */
    public void afterEnd(Runnable action) {
        afterwards.add(action);
    }

    /** Has {@link #end} run an action while the job still works. */
    public void beforeEnd(Runnable action) {
        endings.add(action);
    }

    /** Like {@link #beforeEnd}, for giving up what a peer may need before it can come to a collective action. */
    public void firstAtEnd(Runnable action) {
        endings.addFirst(action);
    }

    /** Takes back an action that {@link #beforeEnd} or {@link #firstAtEnd} was given. */
    public void forget(Runnable action) {
        endings.remove(action);
    }

    /** Ends the job and shows the failure, unless MPI is not running. */
    public static void abortIfRunning(int status, Throwable failure) {
        Session session = running;
        if (session != null) {
            session.abort(status, traceOf(failure).stripTrailing());
        }
    }

    /** Ends the job. A code that no exit status can hold must not look like success. */
    public void abort(int code, String reason) {
        job().abort(code >= 0 && code <= HIGHEST_STATUS ? code : HIGHEST_STATUS, reason);
    }

    private static String traceOf(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    public static Session current() {
        Session session = running;
        if (session == null) {
            throw new IllegalStateException(
                    started ? "MPI is finalized" : "MPI is not initialized: call MPI.Init first");
        }
        return session;
    }

    public static boolean hasStarted() {
        return started;
    }

    public static boolean hasEnded() {
        return started && running == null;
    }

    public Job job() {
        return world.job();
    }

    public Realm world() {
        return world;
    }

    /** Gives this process's number in {@link Processes}. */
    public long process() {
        return world.ownProcess();
    }

    public int threadLevel() {
        return threadLevel;
    }

    public Thread mainThread() {
        return mainThread;
    }
}

package dev.yonder;

/** Lets the zero-copy tests see and do what no program can. */
public final class ZeroCopyProbe {
    private ZeroCopyProbe() {}

    public static int records(Job job) {
        return job.state().rank().zeroCopy().records();
    }

    /** Ends a rank with no farewell. */
    public static void kill(Job job) {
        job.state().rank().stop(false);
    }

    /** Runs an action while no transfer of this rank can advance. */
    public static void frozen(Job job, Runnable action) {
        job.state().rank().engine().run(action);
    }
}

package dev.yonder.internal.launch;

/** Something that the supervisor must act on. */
sealed interface Event {
    record Exited(int rank, int status) implements Event {}

    record Aborted(int rank, int status, String reason) implements Event {}

    /** The other ranks have put this one out. */
    record Evicted(int rank) implements Event {}

    /** A replacement waits for ranks whose program has returned. */
    record ReplacedTooLate() implements Event {}

    /** The launcher's own reason to end the job. */
    record Stopped(Failure failure) implements Event {}
}

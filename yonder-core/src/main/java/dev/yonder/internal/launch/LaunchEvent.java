package dev.yonder.internal.launch;

/** Something that the supervisor must act on. */
sealed interface LaunchEvent {
    record Exited(int rank, int status) implements LaunchEvent {}

    record Aborted(int rank, int status, String reason) implements LaunchEvent {}

    /** The other ranks have put this one out. */
    record Evicted(int rank) implements LaunchEvent {}

    /** A replacement waits for ranks whose program has returned. */
    record ReplacedTooLate() implements LaunchEvent {}

    /** The launcher's own reason to end the job. */
    record Stopped(JobFailure failure) implements LaunchEvent {}
}

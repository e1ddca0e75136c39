package dev.yonder.internal.launch;

/** Something that the supervisor must act on. */
sealed interface LaunchEvent {
    record Exited(int rank, int status) implements LaunchEvent {}

    record Aborted(int rank, int status, String reason) implements LaunchEvent {}

    /** The other ranks have evicted this one. */
    record Evicted(int rank) implements LaunchEvent {}

    /** A replacement waits for ranks whose program has returned. */
    record ReplacedTooLate() implements LaunchEvent {}

    /** The launcher ends the job for a reason of its own, such as a timeout or a closed output. */
    record Stopped(JobFailure failure) implements LaunchEvent {}
}

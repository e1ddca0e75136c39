import dev.yonder.Job;

/** The job that the build runs once, so that the JVM can cache the classes that a launch needs. */
void main() {
    Job.run(Job::barrier);
}

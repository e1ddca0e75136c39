import dev.yonder.Job;
import java.nio.file.Files;
import java.nio.file.Path;

/** The Java twin of hello.c. With an argument, each rank then idles for a second and prints its status. */
final class Hello {
    private Hello() {}

    static void main(String[] arguments) {
        Job.run(job -> {
            System.out.println("hello from rank " + job.rank());
            job.barrier();
            if (arguments.length > 0) {
                Thread.sleep(1000);
                System.out.println(Files.readString(Path.of("/proc/self/status")));
            }
        });
    }
}

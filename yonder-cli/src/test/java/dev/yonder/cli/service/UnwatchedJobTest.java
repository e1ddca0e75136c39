package dev.yonder.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.cli.testing.Command;
import javax.management.MBeanServerFactory;
import org.junit.jupiter.api.Test;

/** JMX is there for those who want it, and costs the others nothing. */
class UnwatchedJobTest {
    @Test
    void aJobStartsNoMBeanServerByItself() {
        assertThat(Command.java("-cp", ServiceRendezvous.CLASS_PATH, Unwatched.class.getName())
                        .run()
                        .successfulLines())
                .containsExactly("servers 0");
    }

    @Test
    void aGuestRunsWithoutTheModule() {
        Command bare =
                Command.java("--limit-modules", "jdk.net", "-cp", ServiceRendezvous.CLASS_PATH, Bare.class.getName());
        assertThat(bare.run().successfulLines()).containsExactly("size 1");
    }

    static final class Unwatched {
        void main() {
            // The job looks for a server after 2 s.
            Job.run(_ -> Thread.sleep(2500));
            IO.println("servers " + MBeanServerFactory.findMBeanServer(null).size());
        }
    }

    static final class Bare {
        void main() {
            try (Job job = Job.join()) {
                IO.println("size " + job.size());
            }
        }
    }
}

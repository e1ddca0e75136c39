package dev.yonder.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Entrance;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.contract.Guests;
import dev.yonder.data.Codec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AdmissionPortTest {
    private static JobOptions at(ServerSocket socket) {
        return JobOptions.defaults()
                .with("yonder.rendezvous.address", "localhost:" + socket.getLocalPort())
                .with("yonder.rendezvous.secret", Guests.SECRET);
    }

    @Test
    void aPortThatStaysTakenFailsTheCallOnEveryMember() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Job.runInProcess(2, at(taken), job -> {
                assertThatThrownBy(() -> job.admit(1))
                        .hasMessageStartingWith("cannot listen for newcomers at localhost:");
                job.barrier();
            });
        }
    }

    @Test
    void anEntranceCountsWhoWaitsAndEndsAnAdmissionOnceItIsClosed() {
        Job.runInProcess(2, job -> {
            Team alone = job.split(job.rank(), 0);
            Entrance entrance = Entrance.open(job, "localhost:0", Guests.SECRET);
            String address = job.broadcast(0, entrance.address(), Codec.of(String.class));
            if (job.rank() == 1) {
                assertThat(alone.connect(address, Guests.SECRET).rank()).isOne();
                return;
            }
            while (entrance.waiting() == 0) {
                Thread.sleep(1);
            }
            assertThat(alone.tryAdmit(Duration.ZERO, entrance).orElseThrow().size())
                    .isEqualTo(2);
            assertThat(entrance.waiting()).isZero();
            entrance.close();
            assertThatThrownBy(() -> alone.admit(1, entrance)).hasMessage("the entrance at " + address + " is closed");
        });
    }
}

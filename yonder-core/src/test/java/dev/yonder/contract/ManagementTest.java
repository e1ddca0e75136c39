package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.error.JobFailedException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import dev.yonder.management.RankMXBean;
import java.lang.management.ManagementFactory;
import java.util.Set;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** What a JMX console or exporter sees. */
class ManagementTest {
    private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();
    private static final String NAME = "job=\"localhost:1\"";

    @OnEveryMedium
    void theBeanCountsAsTheCountersDo(Medium medium) {
        JobOptions options =
                named(medium.options()).with("yonder.counters", "true").with("yonder.jmx", "true");
        Job.runInProcess(2, options, job -> {
            RankMXBean bean = bean(NAME + ",rank=" + job.rank());
            long before = bean.getBytes();
            job.send(1 - job.rank(), 0, new byte[1000]);
            job.receiveBytes(1 - job.rank(), 0);
            assertThat(bean.isCounting()).isTrue();
            assertThat(bean.getBytes() - before).isEqualTo(1000);
            assertThat(bean.getOperations())
                    .isEqualTo(job.counters().orElseThrow().total().operations());
            assertThat(bean.getBytesByPath().get("EAGER")).isGreaterThanOrEqualTo(1000);
            assertThat(bean.getBytesByPeer().get(1 - job.rank())).isEqualTo(bean.getBytes());
            assertThat(bean.getRank()).isEqualTo(job.rank());
        });
    }

    @Test
    void aGuestShowsWhoHasDiedAndWhoHasLeftUntilItCloses() throws MalformedObjectNameException {
        String address = Guests.freeAddress();
        String name = "job=" + ObjectName.quote(address);
        Guests.run(Medium.TCP.options(), address, 4, job -> {
            if (job.rank() == 1) {
                job.receiveBytes(0, 0);
                Faults.kill(job);
            } else if (job.rank() == 2) {
                job.receiveBytes(0, 0);
            } else if (job.rank() == 3) {
                assertThatExceptionOfType(PeerFailedException.class).isThrownBy(() -> job.receiveBytes(0, 0));
            } else {
                RankMXBean bean = bean(name + ",rank=0");
                assertThat(bean.getLiveRankCount()).isEqualTo(4);
                for (int peer : new int[] {2, 1}) {
                    job.send(peer, 0, new byte[0]);
                    assertThatExceptionOfType(PeerFailedException.class).isThrownBy(() -> job.receiveBytes(peer, 0));
                }
                assertThat(bean.getSize()).isEqualTo(4);
                assertThat(bean.getLiveRankCount()).isEqualTo(2);
                assertThat(bean.getDeadRanks()).containsExactly(1);
                assertThat(bean.getLeftRanks()).containsExactly(2);
                assertThat(bean.getTransports()).isNotEmpty();
                assertThat(bean.isFailed()).isFalse();
            }
        });
        assertThat(names(name + ",*")).isEmpty();
    }

    @Test
    void twoJobsOfOneNameAreToldApart() {
        JobOptions options = named(JobOptions.defaults()).with("yonder.jmx", "true");
        Job.runInProcess(
                1,
                options,
                _ -> Job.runInProcess(1, options.with("yonder.counters", "true"), _ -> {
                    assertThat(bean(NAME + ",rank=0").isCounting()).isFalse();
                    assertThat(bean(NAME + ",rank=0,instance=2").isCounting()).isTrue();
                }));
    }

    @Test
    void aFailureShowsWithItsCause() {
        String address = Guests.freeAddress();
        Guests.run(JobOptions.defaults(), address, 1, job -> {
            assertThatExceptionOfType(JobFailedException.class).isThrownBy(() -> job.abort(2, "no tea"));
            RankMXBean bean = bean("job=" + ObjectName.quote(address) + ",rank=0");
            assertThat(bean.isFailed()).isTrue();
            assertThat(bean.getFailure()).endsWith("no tea");
        });
    }

    @Test
    void aRunningJobNoticesThatJmxHasStarted() {
        Job.runInProcess(1, named(JobOptions.defaults()), job -> {
            while (names(NAME + ",rank=0").isEmpty()) {
                Thread.sleep(50);
            }
            assertThat(bean(NAME + ",rank=0").getUptimeMillis()).isPositive();
        });
    }

    @Test
    void theSettingTurnsItOff() {
        String address = Guests.freeAddress();
        Guests.run(
                JobOptions.defaults().with("yonder.jmx", "false"),
                address,
                1,
                _ -> assertThat(names("job=" + ObjectName.quote(address) + ",*"))
                        .isEmpty());
    }

    /** Ranks that are threads meet at no address, but it names their beans apart from those of other tests. */
    private static JobOptions named(JobOptions options) {
        return options.with("yonder.rendezvous.address", "localhost:1");
    }

    private static RankMXBean bean(String keys) throws MalformedObjectNameException {
        return JMX.newMXBeanProxy(SERVER, new ObjectName("dev.yonder:type=Rank," + keys), RankMXBean.class);
    }

    private static Set<ObjectName> names(String keys) throws MalformedObjectNameException {
        return SERVER.queryNames(new ObjectName("dev.yonder:type=Rank," + keys), null);
    }
}

package dev.yonder.internal.bootstrap.address;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.data.Op;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.security.Certificates;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

/** Whole jobs of two ranks in this JVM, with TLS although they are on loopback. */
class TlsRendezvousTest {
    private static final int GREETING_BYTES = 42;
    private static final int PROOF_BYTES = 32;

    private final RendezvousSettings meeting =
            RendezvousSettings.onLoopback(2).with(Setting.TRANSPORT, "tcp").with(Setting.TLS, "true");

    @Test
    void theWireShowsNothingOfWhatIsSaid() throws IOException {
        try (Wiretap tap = new Wiretap(meeting.port())) {
            CompletableFuture<Long> zero = start(meeting.as(0).options());
            assertThat(sum(through(tap))).isEqualTo(zero.join()).isEqualTo(3);
            assertThat(String.join("", tap.recordings()))
                    .hasSizeGreaterThan(1000)
                    .doesNotContain("cmd=", "127.0.0.1", RendezvousSettings.SECRET);
        }
    }

    @Test
    void aRelayAndARankWithoutTlsAreRefusedAndTheJobGoesOn() throws IOException {
        CompletableFuture<Long> zero = start(meeting.as(0).options());
        try (Wiretap tap = new Wiretap(meeting.port())) {
            tap.interceptAfter(GREETING_BYTES + PROOF_BYTES, GREETING_BYTES + PROOF_BYTES);
            assertThatThrownBy(() -> sum(through(tap)))
                    .hasMessageEndingWith("something between the two ends intercepts TLS");
            assertThat(String.join("", tap.recordings())).doesNotContain("cmd=");
        }
        assertThatThrownBy(() -> sum(meeting.as(1).with(Setting.TLS, "false").options()))
                .hasMessageContaining("the other end requires TLS and this one has yonder.tls=false");
        assertThat(sum(meeting.as(1).options())).isEqualTo(zero.join());
    }

    @Test
    void aUsersCertificatesKeepOutARankThatHasOnlyTheSecret() throws Exception {
        Certificates ours = new Certificates();
        SSLContext member = ours.trusting(ours);
        // A second job shows that a context serves again, when TLS could resume its sessions.
        for (int job = 0; job < 2; job++) {
            CompletableFuture<Long> zero = start(meeting.as(0).options().withSslContext(member));
            JobOptions one = meeting.as(1).options();
            SSLContext impostor = new Certificates().trusting(ours);
            assertThatThrownBy(() -> sum(one.withSslContext(impostor)))
                    .hasMessageContaining("the TLS handshake failed");
            assertThatThrownBy(() -> sum(one)).hasMessageContaining("the TLS handshake failed");
            assertThat(sum(one.withSslContext(member).with("yonder.tls", "true")))
                    .isEqualTo(zero.join());
        }
    }

    @Test
    void settingsThatCannotHoldAreNamed() throws Exception {
        assertThatThrownBy(() -> new Settings(Map.of(Setting.TLS, "true", Setting.TRANSPORT, "ucx")))
                .hasMessage("yonder.transport=ucx is not encrypted, which yonder.tls=true rules out");
        assertThatThrownBy(() -> new Settings(Map.of(Setting.TLS, "false", Setting.TLS_CERTIFICATES, "jvm")))
                .hasMessage("yonder.tls=false would leave the certificates of yonder.tls.certificates=jvm unchecked");
        SSLContext blank = SSLContext.getInstance("TLS");
        assertThatThrownBy(() -> JobOptions.defaults().withSslContext(blank))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("the SSLContext has not been initialized");
    }

    @Test
    void ranksThatDisagreeFailAsTheyJoinThoughTheirLineNeedsNoTls() {
        CompletableFuture<Long> zero =
                start(meeting.as(0).with(Setting.TLS, "auto").options());
        assertThatThrownBy(() -> sum(meeting.as(1).with(Setting.TLS, "false").options()))
                .hasMessageContaining("rank 1 has yonder.tls=false and rank 0 has auto");
        assertThatThrownBy(zero::join).hasMessageContaining("rank 1");
    }

    private JobOptions through(Wiretap tap) {
        return meeting.as(1).with(Setting.RENDEZVOUS_ADDRESS, tap.address()).options();
    }

    private static CompletableFuture<Long> start(JobOptions options) {
        return BackgroundTask.start("rank", () -> sum(options));
    }

    private static long sum(JobOptions options) {
        try (Job job = Job.join(options)) {
            return job.allReduceLong(Op.SUM, job.rank() + 1);
        }
    }
}

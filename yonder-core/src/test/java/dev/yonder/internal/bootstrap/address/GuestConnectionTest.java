package dev.yonder.internal.bootstrap.address;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.AbortHandler;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.bootstrap.server.PmiServer;
import dev.yonder.internal.bootstrap.server.PmiService;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What a guest hears on its line, where an owner would halt. */
class GuestConnectionTest implements AbortHandler.Listener {
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

    @Override
    public void aborted(int rank, int status, String reason) {
        // A guest in a cold JVM is slower than an owner's exit.
        LockSupport.parkNanos(100_000_000);
        events.add("heard " + rank + " " + status + " " + reason);
    }

    @Override
    public void launcherLost() {
        events.add("lost");
    }

    @Test
    void anOwnerHaltsOnlyOnceTheGuestsKnowWhy() throws InterruptedException {
        RendezvousSettings meeting = RendezvousSettings.onLoopback(2);
        Bootstrap owner = line(meeting.as(0), new AbortHandler(status -> events.add("halt " + status)));
        Bootstrap guest = line(meeting.as(1), AbortHandler.ofGuest(this));
        try {
            var _ = BackgroundTask.start("owner", () -> {
                owner.abort(7, "no milk");
                return true;
            });
            assertThat(events.take()).isEqualTo("heard 0 7 no milk");
            assertThat(events.take()).isEqualTo("halt 7");
        } finally {
            guest.abandon();
            owner.abandon();
        }
    }

    @Test
    void aGuestHearsThatItsLauncherHasGone() throws IOException, InterruptedException {
        try (PmiServer launcher = new PmiServer(1, new PmiService(1, false, (_, _, _) -> {}), events::add)) {
            launcher.credentials(0).accept(new Settings(Map.of()), AbortHandler.ofGuest(this));
        }
        assertThat(events.take()).isEqualTo("lost");
    }

    private static Bootstrap line(RendezvousSettings meeting, AbortHandler ending) {
        return new AddressBootstrap(
                RendezvousAddress.find(meeting.settings()).orElseThrow(), meeting.settings(), ending);
    }
}

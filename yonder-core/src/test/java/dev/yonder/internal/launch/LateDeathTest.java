package dev.yonder.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.AbortHandler;
import dev.yonder.internal.bootstrap.server.PmiServer;
import dev.yonder.internal.bootstrap.server.PmiService;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A rank may be replaced an instant before the launcher hears that the program has returned on all. */
class LateDeathTest implements PmiService.Owner {
    private final AtomicInteger tooLate = new AtomicInteger();
    private final PmiService service = new PmiService(2, false, this);

    @Override
    public void aborted(int rank, int status, String reason) {
        throw new AssertionError(reason);
    }

    @Override
    public void replacedTooLate() {
        tooLate.incrementAndGet();
    }

    @Test
    void theLauncherLearnsThatNobodyWillMeetTheReplacement() throws IOException {
        try (PmiServer server = new PmiServer(2, service, _ -> {})) {
            Bootstrap survivor = join(server, 0);
            join(server, 1).abandon();
            service.replaced(1, "was killed");
            Bootstrap replacement = join(server, 1);
            assertThat(tooLate).hasValue(0);
            survivor.noteReturned();
            survivor.close();
            assertThat(tooLate).hasValue(1);

            replacement.abandon();
            service.startOver();
            assertThat(service.hasReturned()).isFalse();
            try (Bootstrap first = join(server, 0);
                    Bootstrap second = join(server, 1)) {
                first.put("key", "of the same round");
                assertThat(second.get(0, "key")).isEqualTo("of the same round");
            }
        }
    }

    private static Bootstrap join(PmiServer server, int rank) {
        return server.credentials(rank).accept(new Settings(Map.of()), new AbortHandler(_ -> {}));
    }
}

package dev.yonder.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.internal.platform.NativeLibrary;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SameCarrierTest {
    private final SameCarrier sameCarrier = new SameCarrier();

    @Test
    void virtualThreadsThatBlockDoNotMove() throws Exception {
        NativeLibrary libc = new NativeLibrary("libc.so.6");
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Boolean> stayed : Stream.generate(() -> threads.submit(() -> sameCarrier.call(() -> {
                        long carrier = libc.call("pthread_self");
                        LockSupport.parkNanos(500_000);
                        return libc.call("pthread_self") == carrier;
                    })))
                    .limit(100)
                    .toList()) {
                assertThat(stayed.get()).isTrue();
            }
        }
    }

    @Test
    void whatTheCallsThrowReachesTheCaller() {
        Error thrown = new AssertionError("within the upcall");
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThatThrownBy(threads.submit(() -> sameCarrier.call(() -> {
                        throw thrown;
                    }))::get)
                    .cause()
                    .isSameAs(thrown);
        }
    }
}

package dev.yonder.ofi;

import dev.yonder.internal.runtime.SilentLinkTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A silent host is noticed over libfabric within the same time as on TCP. */
@Tag("cluster")
class SilentHostTest {
    @ParameterizedTest
    @ValueSource(strings = {"calls", "waits"})
    void everyRankThrowsWithinTheTimeout(String work) throws Exception {
        SilentLinkTest hosts = new SilentLinkTest();
        try {
            hosts.everyRankThrowsWithinTheTimeoutAndEachSideGoesOn("ofi", work);
        } finally {
            hosts.close();
        }
    }
}

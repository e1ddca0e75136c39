package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Map;

class TlsContractTest extends TcpContractTest {
    @Override
    Settings settings() {
        return new Settings(Map.of(Setting.TLS, "true"));
    }
}

package dev.yonder.internal.bootstrap.address;

import dev.yonder.JobOptions;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.EnumMap;
import java.util.Map;

/** The settings of a rendezvous, in each of the forms that a rank can be given them. */
record RendezvousSettings(Map<Setting, String> values) {
    static final String SECRET = "correct horse battery staple";

    static RendezvousSettings at(String address, int size) {
        return new RendezvousSettings(Map.of())
                .with(Setting.RENDEZVOUS_ADDRESS, address)
                .with(Setting.RENDEZVOUS_SIZE, size)
                .with(Setting.RENDEZVOUS_SECRET, SECRET);
    }

    static RendezvousSettings onLoopback(int size) {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return at("127.0.0.1:" + free.getLocalPort(), size);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RendezvousSettings with(Setting setting, Object value) {
        Map<Setting, String> changed = new EnumMap<>(Setting.class);
        changed.putAll(values);
        changed.put(setting, value.toString());
        return new RendezvousSettings(changed);
    }

    RendezvousSettings as(int rank) {
        return with(Setting.RENDEZVOUS_RANK, rank);
    }

    int port() {
        return RendezvousAddress.find(as(0).settings()).orElseThrow().port();
    }

    Settings settings() {
        return new Settings(values);
    }

    JobOptions options() {
        JobOptions options = JobOptions.defaults();
        for (Map.Entry<Setting, String> value : values.entrySet()) {
            options = options.with(value.getKey().key(), value.getValue());
        }
        return options;
    }
}

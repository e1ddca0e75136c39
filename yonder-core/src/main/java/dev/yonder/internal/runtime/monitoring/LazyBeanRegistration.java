package dev.yonder.internal.runtime.monitoring;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import org.jspecify.annotations.Nullable;

/** Decides when a rank's MXBean is registered. A job that nobody watches must not pay for starting JMX. Thread-safe. */
public final class LazyBeanRegistration {
    private final Engine engine;
    private final RankCounters counters;
    private @Nullable BeanRegistration registration;
    private boolean settled;

    public LazyBeanRegistration(Engine engine, RankCounters counters) {
        this.engine = engine;
        this.counters = counters;
    }

    /**
     * Registers at once if {@code yonder.jmx} is true, or if it is auto and the rank is a guest, since services are
     * usually monitored.
     */
    public synchronized void joined(boolean guest) {
        Settings settings = engine.settings();
        if (settings.is(Setting.JMX, "false")) {
            settled = true;
        } else if ((guest || settings.is(Setting.JMX, "true")) && mayRegister()) {
            register();
        }
    }

    /** Registers if something else has started JMX. The status server calls this periodically. */
    synchronized void registerIfWatched() {
        if (mayRegister() && BeanRegistration.hasServer()) {
            register();
        }
    }

    private boolean mayRegister() {
        return !settled && ModuleLayer.boot().findModule("java.management").isPresent();
    }

    private void register() {
        settled = true;
        registration = new BeanRegistration(engine, counters);
    }

    public synchronized void close() {
        settled = true;
        if (registration != null) {
            registration.cancel();
            registration = null;
        }
    }
}

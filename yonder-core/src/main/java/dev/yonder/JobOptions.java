package dev.yonder;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Settings for one job, which take precedence over system properties and environment variables. Immutable; no method
 * waits. {@code yonder info} lists the keys.
 */
public final class JobOptions {
    private static final JobOptions DEFAULTS = new JobOptions(Map.of(), null);

    private final Map<Setting, String> values;
    private final @Nullable SSLContext sslContext;

    private JobOptions(Map<Setting, String> values, @Nullable SSLContext sslContext) {
        this.values = values;
        this.sslContext = sslContext;
    }

    /** {@return options that set nothing} */
    public static JobOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Gives these options with one setting changed.
     *
     * @param key the name of its system property, such as {@code yonder.transport}
     * @param value written as for the system property, such as {@code tcp}, {@code 64k} or {@code 30s}
     * @throws IllegalArgumentException if there is no such setting, or it cannot have the value
     */
    public JobOptions with(String key, String value) {
        Setting setting = Setting.of(key);
        setting.parse(value);
        Map<Setting, String> changed = new HashMap<>(values);
        changed.put(setting, value);
        return new JobOptions(changed, sslContext);
    }

    /**
     * Gives these options with the program's own certificates for TLS. Both ends of each encrypted connection then show a
     * certificate, which the other's trust managers must accept. Host names are not checked, since ranks dial addresses.
     * Both ends still prove the job's secret, and {@code yonder.tls} still says which connections are encrypted.
     *
     * @param context an initialized context that has a key, and whose provider has TLS 1.3 and exports keying material
     * @throws IllegalArgumentException if the context has not been initialized
     */
    public JobOptions withSslContext(SSLContext context) {
        try {
            context.createSSLEngine();
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException("the SSLContext has not been initialized", e);
        }
        return new JobOptions(values, context);
    }

    Settings settings() {
        return new Settings(values, sslContext);
    }

    /** Lists the settings that these options set, without the value of a secret. */
    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(entry -> entry.getKey().describe(entry.getValue()))
                .sorted()
                .toList()
                .toString();
    }
}

package dev.yonder;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.HashMap;
import java.util.Map;

/**
 * Settings for one job, which take precedence over system properties and environment variables. Immutable; no method
 * waits. {@code yonder info} lists the keys.
 */
public final class JobOptions {
    private static final JobOptions DEFAULTS = new JobOptions(Map.of());

    private final Map<Setting, String> values;

    private JobOptions(Map<Setting, String> values) {
        this.values = values;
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
        return new JobOptions(changed);
    }

    Settings settings() {
        return new Settings(values);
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

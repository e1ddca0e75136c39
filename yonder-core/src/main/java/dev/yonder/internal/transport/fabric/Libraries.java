package dev.yonder.internal.transport.fabric;

import dev.yonder.error.YonderException;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.List;
import java.util.stream.Stream;

/** What a transport checks before it loads its library. */
public final class Libraries {
    private Libraries() {}

    /** Throws unless a module may call C, on a platform whose layouts and calling convention it knows. */
    public static void requireNativeAccess(Module module) {
        String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        if (!List.of("Linux on amd64", "Linux on aarch64").contains(platform)) {
            throw new YonderException("it needs Linux on amd64 or aarch64, not " + platform);
        }
        if (!module.isNativeAccessEnabled()) {
            throw new YonderException("the JVM was started without --enable-native-access="
                    + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        }
    }

    /** Reads a setting that names a device for each lane. Left empty, it gives one lane whose name is empty. */
    public static List<String> lanes(Settings settings, Setting devices) {
        String named = settings.text(devices);
        List<String> lanes = Stream.of(named.split(",", -1)).map(String::strip).toList();
        if (!named.isEmpty() && lanes.contains("")) {
            throw new IllegalArgumentException(settings.describe(devices) + " has an empty entry");
        }
        return lanes;
    }
}

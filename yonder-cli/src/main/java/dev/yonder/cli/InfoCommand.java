package dev.yonder.cli;

import dev.yonder.internal.runtime.Abilities;
import dev.yonder.internal.runtime.Ability;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Map;
import picocli.CommandLine.Command;

/** Shows what works on this machine, and the settings in force. */
@Command(name = "info", description = "Shows which transports and fast paths work here, and every setting.")
final class InfoCommand implements Runnable {
    @Override
    public void run() {
        Settings settings = new Settings(Map.of());
        System.out.printf(
                "Java %s on %s %s, %d cores%n",
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors());
        System.out.printf("%nTransports and fast paths%n");
        for (Ability ability : Abilities.probe(settings)) {
            System.out.printf("  %-3s  %-20s %s%n", ability.works() ? "yes" : "no", ability.name(), ability.detail());
        }
        System.out.printf("%nSettings (system property, environment variable)%n");
        for (Setting setting : Setting.values()) {
            System.out.printf(
                    "  %-36s %s%n      %s%n", settings.describe(setting), setting.variable(), setting.meaning());
        }
    }
}

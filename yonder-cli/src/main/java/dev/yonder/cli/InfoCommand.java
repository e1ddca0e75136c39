package dev.yonder.cli;

import dev.yonder.cli.launch.Launch;
import dev.yonder.cli.program.EntryPoint;
import dev.yonder.internal.runtime.wireup.Capability;
import dev.yonder.internal.runtime.wireup.CapabilityProbe;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Shows what works on this machine, and the settings in force. */
@Command(name = "info", description = "Shows which transports and fast paths work here, and every setting.")
final class InfoCommand implements Callable<Integer> {
    /** The report comes from a JVM with a rank's flags, since the launcher's own lacks some of the fast paths. */
    @Override
    public Integer call() {
        return new Launch(1).run(EntryPoint.ofOwnClass(InfoCommand.class), List.of());
    }

    static void main() {
        StringWriter text = new StringWriter();
        report(new PrintWriter(text));
        System.out.print(text);
    }

    private static void report(PrintWriter out) {
        Settings settings = new Settings(Map.of());
        out.printf(
                "Java %s on %s %s, %d cores%n",
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors());
        out.printf("%nTransports and fast paths%n");
        for (Capability ability : CapabilityProbe.probe(settings)) {
            out.printf("  %-3s  %-20s %s%n", ability.works() ? "yes" : "no", ability.name(), ability.detail());
        }
        out.printf("%nSettings (system property, environment variable)%n");
        for (Setting setting : Setting.values()) {
            out.printf("  %-36s %s%n      %s%n", settings.describe(setting), setting.variable(), setting.meaning());
        }
    }
}

package dev.yonder.internal.bootstrap.address;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The processes of one job, each a {@link Member} that gets its settings through the environment. */
final class Members implements AutoCloseable {
    private final List<Process> processes = new ArrayList<>();

    /** Starts the next rank, by way of a command that enters its namespaces. */
    void start(List<String> entry, RendezvousSettings meeting, Object... arguments) throws IOException {
        start(entry, Member.class, meeting.as(processes.size()).values(), arguments);
    }

    void start(List<String> entry, Class<?> program, Map<Setting, String> settings, Object... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(entry);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of("-XX:-UsePerfData", "-Xmx64m", "-cp", System.getProperty("java.class.path")));
        command.add(program.getName());
        List.of(arguments).forEach(argument -> command.add(argument.toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        settings.forEach((setting, value) -> builder.environment().put(setting.variable(), value));
        processes.add(builder.start());
    }

    /** Waits for each rank to exit with the status, and returns what each printed. */
    List<String> outputs(int status) throws IOException, InterruptedException {
        List<String> outputs = new ArrayList<>();
        for (Process process : processes) {
            int actual = process.waitFor();
            outputs.add(new String(process.getInputStream().readAllBytes(), UTF_8).strip());
            assertThat(actual).as("%s", outputs).isEqualTo(status);
        }
        return outputs;
    }

    @Override
    public void close() {
        processes.forEach(Process::destroyForcibly);
    }
}

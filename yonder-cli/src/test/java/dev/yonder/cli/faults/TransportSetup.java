package dev.yonder.cli.faults;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * How the ranks of a job are connected.
 *
 * @param wrapper a command that replaces itself with the launcher's, such as {@code testbeds/loopback-only}
 * @param options for the launcher
 */
record TransportSetup(List<String> wrapper, List<String> options) {
    static TransportSetup of(String... options) {
        return new TransportSetup(List.of(), List.of(options));
    }

    TransportSetup with(String... more) {
        return new TransportSetup(wrapper, join(options, more));
    }

    TransportSetup within(String... command) {
        return new TransportSetup(join(wrapper, command), options);
    }

    FaultyJob start(int ranks, Class<?> program, String... arguments) throws IOException {
        return new FaultyJob(
                wrapper, ranks, join(join(options, "-cp", Command.TEST_CLASSES, program.getName()), arguments));
    }

    private static List<String> join(List<String> words, String... more) {
        return Stream.concat(words.stream(), Stream.of(more)).toList();
    }
}

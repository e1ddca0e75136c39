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
record Wire(List<String> wrapper, List<String> options) {
    static Wire of(String... options) {
        return new Wire(List.of(), List.of(options));
    }

    Wire with(String... more) {
        return new Wire(wrapper, join(options, more));
    }

    Wire within(String... command) {
        return new Wire(join(wrapper, command), options);
    }

    Trial start(int ranks, Class<?> program, String... arguments) throws IOException {
        return new Trial(
                wrapper, ranks, join(join(options, "-cp", Command.TEST_CLASSES, program.getName()), arguments));
    }

    private static List<String> join(List<String> words, String... more) {
        return Stream.concat(words.stream(), Stream.of(more)).toList();
    }
}

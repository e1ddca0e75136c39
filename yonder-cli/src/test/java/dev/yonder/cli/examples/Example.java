package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import java.util.List;

/** A file of {@code examples/}, run as a user runs it. */
record Example(String name) {
    List<String> lines(int ranks, String transport, Object... arguments) {
        return run(ranks, transport, arguments).successfulLines();
    }

    /** Asserts that two ranks refuse the arguments with status 2 and a single line, and returns that line. */
    String refusal(Object... arguments) {
        Outcome outcome = run(2, "shm", arguments);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.errorLines(2)).hasSize(1);
        return outcome.err().strip();
    }

    private Outcome run(int ranks, String transport, Object... arguments) {
        // These runs are too short to gain from the optimising compiler, which would take a core.
        Command command = Command.yonder("run", "-n", Integer.toString(ranks), "-J-XX:TieredStopAtLevel=1")
                .with("--transport", transport, "examples/" + name + ".java");
        for (Object argument : arguments) {
            command.with(argument.toString());
        }
        return command.run();
    }
}

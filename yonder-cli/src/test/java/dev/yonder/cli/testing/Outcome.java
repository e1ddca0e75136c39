package dev.yonder.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a command ended, and what it printed. */
public record Outcome(int status, String out, String err) {
    /** Asserts status 0 and nothing on standard error, and returns the lines of standard output. */
    public List<String> successfulLines() {
        assertThat(err).as("%s", this).isEmpty();
        assertThat(status).as("%s", this).isZero();
        return out.lines().toList();
    }

    /** Asserts the status, and returns the lines of standard error. */
    public List<String> errorLines(int expectedStatus) {
        assertThat(status).as("%s", this).isEqualTo(expectedStatus);
        return err.lines().toList();
    }
}

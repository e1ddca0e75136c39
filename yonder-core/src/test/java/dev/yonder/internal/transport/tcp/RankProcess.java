package dev.yonder.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A test's handle on a {@link RankProgram}. */
final class RankProcess implements AutoCloseable {
    private final int rank;
    private final Process process;

    RankProcess(int rank, List<String> prefix, String... properties) throws IOException {
        this.rank = rank;
        List<String> command = new ArrayList<>(prefix);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(
                "-Xmx64m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path")));
        for (String property : properties) {
            command.add("-D" + property);
        }
        command.addAll(List.of(RankProgram.class.getName(), Integer.toString(rank)));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    /** Runs a command that must succeed, and gives its output. */
    static String run(List<String> command) throws IOException, InterruptedException {
        Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(tool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(tool.waitFor()).as("%s: %s", command, output).isZero();
        return output;
    }

    long pid() {
        return process.pid();
    }

    /** Tells each of the two where the other's lane listens. */
    void meet(RankProcess other, int lane) {
        ask("meet", lane, other.rank + " " + other.ask("address", lane, "0"));
        other.ask("meet", lane, rank + " " + ask("address", lane, "0"));
    }

    void send(RankProcess to, int lane, long bytes) {
        ask("send", lane, to.rank + " " + bytes);
    }

    /** Waits until so many bytes have arrived in all, and fails if the sender holds this rank for dead. */
    void awaitReceived(RankProcess from, int lane, long bytes) {
        await(() -> {
            assertThat(from.ask("death", lane, Integer.toString(rank))).isEmpty();
            return Long.parseLong(ask("received", lane, Integer.toString(from.rank))) == bytes;
        });
    }

    String deathOf(RankProcess peer) {
        return ask("death", 0, Integer.toString(peer.rank));
    }

    String awaitDeathOf(RankProcess peer) {
        await(() -> !deathOf(peer).isEmpty());
        return deathOf(peer);
    }

    String awaitFailure() {
        await(() -> !ask("failure", 0, "0").isEmpty());
        return ask("failure", 0, "0");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.interrupted()).as("timed out").isFalse();
            LockSupport.parkNanos(5_000_000);
        }
    }

    private String ask(String question, int lane, String rest) {
        try {
            process.outputWriter()
                    .append(question + " " + lane + " " + rest + "\n")
                    .flush();
            String answer = process.inputReader().readLine();
            assertThat(answer).isNotNull().doesNotStartWith("Exception");
            return answer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

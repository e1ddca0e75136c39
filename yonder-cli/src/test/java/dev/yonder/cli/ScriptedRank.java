package dev.yonder.cli;

import dev.yonder.cli.testing.Command;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.detect.Launchers;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;

/** A rank that follows a script, to test the launcher with no runtime above it. Rank r follows argument r. */
final class ScriptedRank {
    private final int rank = Integer.parseInt(System.getenv().getOrDefault("YONDER_PMI_RANK", "0"));
    private final BlockingQueue<String> deaths = new LinkedBlockingQueue<>();
    private Bootstrap bootstrap;

    /** The command that runs one rank for each script. */
    static Command job(List<String> options, String... scripts) {
        return Command.yonder("run", "-n", Integer.toString(scripts.length))
                .with(options.toArray(String[]::new))
                .with("-cp", Command.TEST_CLASSES, ScriptedRank.class.getName())
                .with(scripts);
    }

    static Command job(String... scripts) {
        return job(List.of(), scripts);
    }

    void main(String[] scripts) throws Exception {
        try {
            for (String step : scripts[rank].split(" ", -1)) {
                String[] parts = step.split("=", 2);
                act(parts[0], parts[parts.length - 1]);
            }
        } catch (YonderException e) {
            bootstrap.abort(1, e.toString());
        }
    }

    private void act(String verb, String argument) throws IOException, InterruptedException {
        switch (verb) {
            case "join" -> {
                bootstrap = Launchers.detect(new Settings(Map.of())).orElseThrow();
                bootstrap.watch((dead, cause) -> deaths.add(dead + " " + cause));
            }
            case "fence" -> bootstrap.fence();
            case "leave" -> bootstrap.close();
            case "abort" -> bootstrap.abort(Integer.parseInt(argument), "out of tea\nand of ☕");
            case "mourn" -> IO.println(rank + " heard that " + deaths.take());
            case "exit" -> System.exit(Integer.parseInt(argument));
            case "hang" -> hang();
            case "say" -> IO.println(argument);
            case "prompt" -> IO.print(argument);
            case "complain" -> System.err.println(argument);
            case "read" -> IO.println(rank + " read " + IO.readln());
            case "property" -> IO.println(System.getProperty(argument));
            case "variable" -> IO.println(System.getenv(argument));
            case "stutter" -> stutter(Integer.parseInt(argument));
            case "orphan" ->
                IO.println("orphan "
                        + new ProcessBuilder("sleep", "50").inheritIO().start().pid());
            default -> throw new IllegalArgumentException(verb);
        }
    }

    private void hang() throws InterruptedException {
        IO.println("pid" + rank + " " + ProcessHandle.current().pid());
        new CountDownLatch(1).await();
    }

    /** Writes lines longer than a pipe's atomic write, in many flushed pieces. */
    private void stutter(int lines) {
        for (int line = 0; line < lines; line++) {
            for (int piece = 0; piece < 50; piece++) {
                System.out.print(Integer.toString(rank).repeat(100));
                System.out.flush();
            }
            System.out.println();
        }
    }
}

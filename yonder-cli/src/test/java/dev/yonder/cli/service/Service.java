package dev.yonder.cli.service;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.error.YonderException;
import java.lang.foreign.MemorySegment;

/** A process that is a rank for a while. The arguments say how it joins, and what it then does. */
public final class Service {
    private Service() {}

    public static void main(String[] arguments) {
        if (arguments[0].equals("owner")) {
            Job.run(job -> act(job, arguments[1]));
            return;
        }
        Job job = Job.join();
        try (job) {
            act(job, arguments[1]);
        } catch (YonderException e) {
            say("caught " + e.getMessage());
        }
        say("goes on with "
                + Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .filter(name -> name.startsWith("yonder"))
                        .toList());
    }

    private static void act(Job job, String deed) {
        ActiveMessage parse = ActiveMessage.register(job, "parse", _ -> {
            throw new NumberFormatException("no digits");
        });
        int other = 1 - job.rank();
        // Rank 0 acts only once rank 1 has joined.
        if (job.rank() == 1) {
            job.send(other, 0, MemorySegment.NULL);
        } else {
            job.receiveBytes(other, 0);
            switch (deed) {
                case "throw" -> parse.send(other, MemorySegment.NULL);
                case "abort" -> job.abort(7, "no milk");
                case "wait" -> {
                    say("waiting in " + ProcessHandle.current().pid());
                    IO.readln();
                    job.send(other, 7, MemorySegment.NULL);
                    return;
                }
                default -> throw new IllegalArgumentException(deed);
            }
        }
        job.receiveBytes(other, 7);
    }

    /** In one write, since some launchers forward bytes and not lines. */
    private static void say(String line) {
        System.out.print(line + "\n");
    }
}

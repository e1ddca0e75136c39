package dev.yonder.cli.cluster;

import dev.yonder.Job;
import dev.yonder.data.Op;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.detect.Launchers;
import dev.yonder.internal.platform.Cores;
import dev.yonder.internal.settings.Settings;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** One rank of a job that another launcher starts. Its first argument names what it does. */
public final class Participant {
    private Participant() {}

    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "ring" -> Job.run(Participant::ring);
            case "place" -> place();
            case "abort" -> Job.run(Participant::abort);
            case "throw" -> Job.run(Participant::throwEverywhere);
            case "die" -> Job.run(Participant::die);
            case "linger" -> Job.run(Participant::linger);
            case "everyone" -> Job.run(Participant::everyone);
            case "hoard" -> Job.run(Participant::hoard);
            case "twice" -> twice();
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static void ring(Job job) {
        long[] heard = new long[1];
        job.send((job.rank() + 1) % job.size(), 0, MemorySegment.ofArray(new long[] {job.rank()}));
        job.receive((job.rank() + job.size() - 1) % job.size(), 0, MemorySegment.ofArray(heard));
        say(job.rank() + " heard " + heard[0] + " sum " + job.allReduceLong(Op.SUM, job.rank() + 1));
    }

    private static void place() {
        try (Bootstrap line = Launchers.detect(new Settings(Map.of())).orElseThrow()) {
            String text = "a=b \n\0☕".repeat(500);
            line.put("first", text + line.rank());
            line.fence();
            int next = (line.rank() + 1) % line.size();
            boolean intact = line.get(next, "first").equals(text + next);
            line.put("second", "");
            line.fence();
            intact &= line.get(next, "second").isEmpty();
            say(line.rank() + "/" + line.size() + " local=" + line.ranksOnMachine() + " single=" + line.singleMachine()
                    + " intact=" + intact + " cores=" + Runtime.getRuntime().availableProcessors() + " crowded="
                    + Cores.areFewerThan(line.ranksOnMachine()) + " share=" + Cores.shareAmong(line.ranksOnMachine()));
            line.fence();
        }
    }

    private static void abort(Job job) {
        job.barrier();
        if (job.rank() == 1) {
            job.abort(7, "the input is torn");
        }
        job.barrier();
    }

    private static void throwEverywhere(Job job) {
        job.barrier();
        throw new IllegalStateException("the input is torn");
    }

    private static void die(Job job) {
        job.barrier();
        if (job.rank() == 1) {
            Runtime.getRuntime().halt(9);
        }
        job.barrier();
    }

    private static void linger(Job job) throws InterruptedException {
        job.barrier();
        ProcessHandle self = ProcessHandle.current();
        say("rank " + job.rank() + " " + self.pid() + " "
                + self.parent().orElseThrow().pid());
        new CountDownLatch(1).await();
    }

    private static void everyone(Job job) {
        MemorySegment word = MemorySegment.ofArray(new long[1]);
        for (int step = 1; step < job.size(); step++) {
            job.send((job.rank() + step) % job.size(), 0, word);
            job.receive((job.rank() + job.size() - step) % job.size(), 0, word);
        }
        say("met " + (job.size() - 1));
    }

    /** It has no descriptor for longer than any watch of the parent sleeps. */
    private static void hoard(Job job) throws IOException, InterruptedException {
        ring(job);
        List<InputStream> files = new ArrayList<>();
        try {
            while (true) {
                files.add(new FileInputStream("/dev/null"));
            }
        } catch (FileNotFoundException noneLeft) {
            Thread.sleep(6_000);
        }
        for (InputStream file : files) {
            file.close();
        }
        ring(job);
    }

    private static void twice() {
        Job.run(Participant::ring);
        try {
            Job.join().close();
        } catch (IllegalStateException e) {
            say(e.getMessage());
        }
    }

    /** In one write, since these launchers forward bytes and not lines. */
    private static void say(String line) {
        System.out.print(line + "\n");
    }
}

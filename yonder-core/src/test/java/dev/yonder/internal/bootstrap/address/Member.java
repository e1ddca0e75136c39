package dev.yonder.internal.bootstrap.address;

import dev.yonder.Job;
import dev.yonder.data.Op;
import dev.yonder.internal.platform.InheritedSocket;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The program of a rank that is a process. Arguments: the bytes to send to each peer, and the ranks that talk to all. */
final class Member {
    private Member() {}

    public static void main(String[] arguments) {
        int bytes = Integer.parseInt(arguments[0]);
        List<Integer> talkers =
                Stream.of(arguments).skip(1).map(Integer::valueOf).toList();
        Job.run(job -> {
            for (int talker : talkers) {
                talk(job, talker, bytes);
            }
            job.barrier();
            long sum = job.allReduceLong(Op.SUM, job.rank() + 1);
            System.out.println("sum " + sum + " sockets " + sockets());
            job.barrier();
        });
    }

    private static void talk(Job job, int talker, int bytes) {
        byte[] data = new byte[bytes];
        if (job.rank() != talker) {
            job.receive(talker, 0, MemorySegment.ofArray(data));
            if (!Arrays.equals(data, pattern(job.rank(), bytes))) {
                throw new AssertionError("rank " + job.rank() + " got other bytes than rank " + talker + " sent");
            }
            return;
        }
        for (int peer = 0; peer < job.size(); peer++) {
            if (peer != talker) {
                job.send(peer, 0, MemorySegment.ofArray(pattern(peer, bytes)));
            }
        }
    }

    static byte[] pattern(int rank, int bytes) {
        byte[] pattern = new byte[bytes];
        new Random(rank).nextBytes(pattern);
        return pattern;
    }

    private static int sockets() throws IOException {
        int count = 0;
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                count += new InheritedSocket(Integer.parseInt(
                                        descriptor.getFileName().toString()))
                                .isOpen()
                        ? 1
                        : 0;
            }
        }
        return count;
    }
}

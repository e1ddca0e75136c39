package dev.yonder.internal.transport.shm;

import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Rig;
import dev.yonder.internal.transport.TestRank;
import dev.yonder.internal.transport.Transport;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.Optional;

/** Rank 1 of {@link TwoProcessesTest}. It sends a buffer, copies it to a region, and waits for its input to end. */
public final class PeerProcess {
    static final long JOB_ID = 7;
    static final int BYTES = 50_000;

    private PeerProcess() {}

    /** Takes rank 0's address and the handle of its region; with no arguments, only says what works. */
    public static void main(String[] arguments) throws IOException {
        Settings settings = new Settings(Map.of());
        if (arguments.length == 0) {
            try (Transport threads = ShmTransport.inProcess(new InProcessHost(), settings, 0, 1)) {
                threads.sharedMemory().create(BYTES).close();
                threads.sleep(1);
            }
            Optional<String> obstacle = ShmTransport.whyUnavailable();
            IO.println(obstacle.orElse("available"));
            return;
        }
        Transport transport = ShmTransport.betweenProcesses(settings, 1, 2, JOB_ID);
        TestRank rank = new TestRank(transport, _ -> arguments[0]);
        transport.start(rank);
        MemorySegment buffer = Arena.global().allocateFrom(ValueLayout.JAVA_BYTE, Rig.randomBytes(1, BYTES));
        transport.sharedMemory().map(arguments[1]).memory().copyFrom(buffer);
        IO.println(transport.address());
        IO.println(buffer.address());
        IO.println(ProcessHandle.current().pid());
        System.in.read();
        for (long sent = 0; sent < BYTES; ) {
            sent += rank.offer(0, buffer, sent, BYTES - sent);
        }
        System.in.read();
    }
}

package dev.yonder.internal.channel;

import dev.yonder.internal.transport.Transport;
import java.util.ArrayList;
import java.util.List;

/** A rank's progress threads, one for each transport, or none on a simulated network. */
final class ProgressThreads {
    private final List<ProgressThread> threads = new ArrayList<>();

    /** Makes the threads. Under the engine lock. */
    void serve(Engine engine, List<Transport> transports) {
        transports.forEach(transport -> threads.add(new ProgressThread(engine, transport)));
    }

    void start() {
        threads.forEach(ProgressThread::start);
    }

    /** Has them take over at once. Under the engine lock. */
    void summon() {
        for (int i = 0; i < threads.size(); i++) {
            threads.get(i).summon();
        }
    }

    /** Makes sure that output which was left unwritten goes within a tick. Under the engine lock. */
    void noticeOutput(int output) {
        for (int i = 0; i < threads.size(); i++) {
            threads.get(i).noticeOutput(output);
        }
    }

    void stop() {
        threads.forEach(ProgressThread::stop);
    }
}

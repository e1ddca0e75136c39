package dev.yonder.contract;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Program;

/** What the contract suite runs on. Ranks are threads; the transports are the real ones. */
public enum Medium {
    SHM("yonder.transport", "shm"),
    TCP("yonder.transport", "tcp"),
    SIM("yonder.transport", "sim"),
    /** Even ranks share one host and odd ranks another, with TCP between them. */
    MIXED("yonder.transport", "auto", "yonder.hosts", "2"),
    /** The other flow policy, with a pool that runs out often. */
    OPTIMISTIC("yonder.transport", "tcp", "yonder.flow.policy", "optimistic", "yonder.flow.pool", "1m");

    /** The transport that stands where tcp is named, with which another module runs this suite on its own. */
    private static final String NETWORK = System.getProperty("contract.network", "tcp");

    private final String settings;

    Medium(String... keysAndValues) {
        settings = String.join(" ", keysAndValues);
    }

    public JobOptions options() {
        String[] words = settings.split(" ", -1);
        JobOptions options = JobOptions.defaults();
        for (int i = 0; i < words.length; i += 2) {
            options = options.with(words[i], words[i + 1].equals("tcp") ? NETWORK : words[i + 1]);
        }
        return options;
    }

    public void run(int ranks, Program program) {
        Job.runInProcess(ranks, options(), program);
    }
}

package dev.yonder.internal.settings;

import java.util.List;
import java.util.Locale;

/** The table of settings. Each is a system property, an environment variable and a key of {@code JobOptions}. */
@SuppressWarnings("ImmutableEnumChecker") // Kind is a record of immutable values.
public enum Setting {
    RANKS("ranks", Kind.count(1, 1 << 24), "1", "Local processes to start when there is no launcher."),
    TRANSPORT(
            "transport",
            Kind.choice("auto", "shm", "tcp", "ucx", "ofi", "sim"),
            "auto",
            "The transport for all peers; auto chooses per peer."),
    HOSTS(
            "hosts",
            Kind.count(1, 1 << 24),
            "1",
            "Treats each machine as this many hosts, dealing ranks out in turn, to try a cluster's paths."),
    LAUNCHER(
            "launcher",
            Kind.choice("auto", "none"),
            "auto",
            "With none, a process ignores the mpiexec, mpirun or srun that started it."),
    MPI_NAMES(
            "mpi.names",
            Kind.TEXT,
            "",
            "MPI jobs of one user that give the same text find each other's published names."),
    PMIX_LIBRARY(
            "pmix.library",
            Kind.TEXT,
            "libpmix.so.2",
            "The name or path of the library for launchers that speak PMIx."),
    RENDEZVOUS_ADDRESS(
            "rendezvous.address",
            Kind.TEXT,
            "",
            "HOST:PORT at which rank 0 listens, for ranks that no launcher connects."),
    RENDEZVOUS_RANK(
            "rendezvous.rank",
            Kind.count(-1, (1 << 24) - 1),
            "-1",
            "This process's rank at the rendezvous; -1 if not given."),
    RENDEZVOUS_SIZE(
            "rendezvous.size", Kind.count(0, 1 << 24), "0", "The number of ranks at the rendezvous; 0 if not given."),
    RENDEZVOUS_SECRET(
            "rendezvous.secret",
            Kind.TEXT,
            "",
            "Random text of 16 characters or more that all ranks at the rendezvous hold."),
    RENDEZVOUS_PREFETCH(
            "rendezvous.prefetch",
            Kind.count(0, 1 << 24),
            "32",
            "A job of up to this many ranks looks up every address as it starts, and so outlives rank 0."),
    RENDEZVOUS_NEWCOMER(
            "rendezvous.newcomer",
            Kind.choice("false", "true"),
            "false",
            "Whether this process joins the job that is running at the address, once its members admit it."),
    ADMISSION_TIMEOUT(
            "admission.timeout",
            Kind.DURATION,
            "30s",
            "How long a newcomer may be silent on its way in before the members go on without it."),
    START_TIMEOUT("start.timeout", Kind.DURATION, "120s", "How long a rank waits for the others to start."),
    SHUTDOWN_GRACE(
            "shutdown.grace",
            Kind.DURATION,
            "30s",
            "How long a rank that is told to end may take, as for its shutdown hooks, before it is killed."),
    LONG_WAIT("wait.warning", Kind.DURATION, "30s", "After this time a wait logs, once, what it waits for."),
    DEADLOCK(
            "wait.deadlock",
            Kind.DURATION,
            "2s",
            "How long a deadlock lasts before its waits throw; 0s means for ever."),
    BYSTANDERS(
            "wait.bystanders",
            Kind.TEXT,
            "",
            "How the names of threads begin that never act for the job, separated by commas. They hide no deadlock."),
    DESCRIPTOR_WAIT(
            "wait.descriptors",
            Kind.DURATION,
            "15s",
            "How long a first contact waits for a free file descriptor before the job fails."),
    WORKERS(
            "workers",
            Kind.count(0, 64),
            "0",
            "Among how many workers threads' keyed teams are spread; 0 is the rank's cores, up to 8."),
    SPIN(
            "wait.spin",
            Kind.DURATION,
            "50us",
            "How long a waiting thread spins before it yields, unless ranks outnumber cores."),
    YIELD("wait.yield", Kind.DURATION, "10ms", "How long a waiting thread yields before it sleeps."),
    COUNTERS("counters", Kind.choice("false", "true"), "false", "Whether a rank counts its transfers and waits."),
    COUNTERS_FILE(
            "counters.file",
            Kind.TEXT,
            "",
            "Set by yonder run --report: the file to which a rank that counts appends its counters as it ends."),
    JMX(
            "jmx",
            Kind.choice("auto", "true", "false"),
            "auto",
            "Whether a rank registers its MXBean; auto means at Job.join, or else once something has started JMX."),
    EAGER_BYTES(
            "message.eager",
            Kind.bytesOrAuto(64, 1 << 20),
            "auto",
            "The largest payload that is sent without asking the receiver first; auto is 16 KiB, and up to 256 KiB while the"
                    + " receiver keeps up."),
    OVERSIZED(
            "message.oversized",
            Kind.choice("keep", "drop"),
            "keep",
            "What becomes of a tagged message that is too large for its receive, which fails."),
    ALONE(
            "message.alone",
            Kind.choice("fail", "wait"),
            "fail",
            "What a receive from any rank does once no other member is left; its own rank could still send to it."),
    PACK_BYTES(
            "message.pack",
            Kind.bytes(1 << 12, 1 << 24),
            "128k",
            "The buffer in which small operations for one peer are packed."),
    PENDING_BYTES(
            "message.pending",
            Kind.bytes(0, 1L << 40),
            "0",
            "The heap that async sends and collectives may take until they are over; 0 is an eighth of it."),
    BACKLOG_BYTES(
            "message.backlog",
            Kind.bytes(1 << 12, 1L << 40),
            "256m",
            "Room for what handlers send while their targets are full."),
    HANDLERS(
            "message.handlers",
            Kind.count(1, 1 << 24),
            "65536",
            "Active messages that a rank may have registered at once."),
    MAILBOX_BYTES(
            "mailbox.round",
            Kind.bytes(0, 1L << 40),
            "0",
            "The most that a rank sends, and the most that it gets, in a mailbox's round; 0 is a third of the heap."),
    FLOW_POLICY(
            "flow.policy",
            Kind.choice("credits", "optimistic"),
            "credits",
            "How a receiver keeps senders from overrunning it."),
    FLOW_PEER_BYTES(
            "flow.peer",
            Kind.bytes(1 << 10, 1 << 28),
            "128k",
            "Room that each sender starts with, per kind of traffic."),
    FLOW_POOL_BYTES(
            "flow.pool", Kind.bytes(1 << 10, 1 << 30), "24m", "Room that a rank's senders share, per kind of traffic."),
    BUFFER_POOL_BYTES(
            "buffer.pool", Kind.bytes(0, 1L << 39), "1g", "The most that a rank's pool of zero-copy buffers grows to."),
    WINDOWS("window.count", Kind.count(1, 1 << 24), "16384", "Windows that a rank may have open at once."),
    SLOT_POOL_BYTES(
            "collective.pool",
            Kind.bytes(0, 1L << 34),
            "72m",
            "Shared memory for a rank's collectives on its host. A team takes up to 2.3 MiB, or else works without."),
    SHM_RING_BYTES(
            "shm.ring",
            Kind.bytes(1 << 12, 1 << 26),
            "2m",
            "The largest ring between two ranks of a host; a power of two."),
    SHM_POOL_BYTES("shm.pool", Kind.bytes(1 << 16, 1L << 34), "16m", "Room for all rings into one rank."),
    SHM_CROSS_MEMORY(
            "shm.readv",
            Kind.choice("true", "false"),
            "true",
            "Whether to read large buffers of the same host with process_vm_readv."),
    TCP_INTERFACES(
            "tcp.interfaces",
            Kind.TEXT,
            "",
            "Interface names or subnets, separated by commas, one lane each; empty finds a working one."),
    TCP_CONNECTIONS(
            "tcp.connections", Kind.count(1, 1 << 20), "512", "Above this many connections, idle ones are closed."),
    TCP_TIMEOUT(
            "tcp.timeout",
            Kind.DURATION,
            "30s",
            "How long a peer's host may fail to answer before the peer counts as dead."),
    TLS(
            "tls",
            Kind.choice("auto", "true", "false"),
            "auto",
            "Whether TCP connections use TLS; auto means between machines, and true also rules out RDMA."),
    TLS_CERTIFICATES(
            "tls.certificates",
            Kind.choice("generated", "jvm"),
            "generated",
            "With jvm, TLS shows and checks the certificates of the JVM's default SSLContext."),
    UCX_LIBRARY("ucx.library", Kind.TEXT, "libucp.so.0", "The name or path of UCX's library."),
    UCX_DEVICES(
            "ucx.devices",
            Kind.TEXT,
            "",
            "UCX devices, separated by commas, one lane each; empty gives one lane on the fastest RDMA adapter."),
    UCX_RDMA(
            "ucx.rdma",
            Kind.choice("auto", "true", "false"),
            "auto",
            "Whether UCX's devices reach memory without the peer's process; auto means true for RDMA ports."),
    CUDA_LIBRARY("cuda.library", Kind.TEXT, "libcuda.so.1", "The name or path of the CUDA driver's library."),
    GPU_POOL_BYTES("gpu.pool", Kind.bytes(0, 1L << 40), "64m", "The most host memory that a rank pins for one GPU."),
    GPU_PIECE_BYTES(
            "gpu.piece",
            Kind.bytes(1 << 16, 1 << 28),
            "1m",
            "The pieces in which a GPU buffer moves through the host; rounded down to a multiple of 64k."),
    GPU_IDLE("gpu.idle", Kind.DURATION, "10s", "How long a GPU's host memory stays unused before it is freed."),
    GPU_IPC_BYTES(
            "gpu.ipc",
            Kind.bytes(0, 1L << 40),
            "4m",
            "The smallest message that a GPU copies straight from another process's on its host; 0 means none."),
    OFI_LIBRARY("ofi.library", Kind.TEXT, "libfabric.so.1", "The name or path of libfabric."),
    OFI_PROVIDER(
            "ofi.provider",
            Kind.TEXT,
            "",
            "The libfabric provider; empty gives that of a cxi or efa device, else verbs, else tcp."),
    OFI_DOMAINS(
            "ofi.domains",
            Kind.TEXT,
            "",
            "libfabric domains, separated by commas, one lane each; empty gives one lane."),
    OFI_RDMA(
            "ofi.rdma",
            Kind.choice("auto", "true", "false"),
            "auto",
            "Whether the provider's device reaches memory without the peer's process; auto goes by the provider."),
    SIM_SEED(
            "sim.seed",
            Kind.count(Long.MIN_VALUE, Long.MAX_VALUE),
            "1",
            "The seed of the simulated network's choices.");

    private final String key;
    private final Kind kind;
    private final String defaultText;
    private final String meaning;

    Setting(String name, Kind kind, String defaultText, String meaning) {
        this.key = "yonder." + name;
        this.kind = kind;
        this.defaultText = defaultText;
        this.meaning = meaning;
    }

    /** Finds a setting by its key, or throws with the list of keys. */
    public static Setting of(String key) {
        for (Setting setting : values()) {
            if (setting.key.equals(key)) {
                return setting;
            }
        }
        List<String> keys = List.of(values()).stream().map(Setting::key).toList();
        throw new IllegalArgumentException("there is no setting " + key + "; there are " + String.join(", ", keys));
    }

    /** The name of the system property. */
    public String key() {
        return key;
    }

    /** The name of the environment variable. */
    public String variable() {
        return key.replace('.', '_').toUpperCase(Locale.ROOT);
    }

    public String defaultText() {
        return defaultText;
    }

    public String meaning() {
        return meaning;
    }

    /** The key and a value as they may be printed. */
    public String describe(String text) {
        return key + "=" + (this == RENDEZVOUS_SECRET && !text.isEmpty() ? "(hidden)" : text);
    }

    /** Checks a value and gives it as a number: bytes, nanoseconds, a count, or the index of a choice. */
    public long parse(String text) {
        try {
            return kind.parse(text);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new IllegalArgumentException(key + " is '" + text + "', but must be " + kind.expectation(), e);
        }
    }
}

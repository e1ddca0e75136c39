package dev.yonder.internal.runtime;

import dev.yonder.error.JobFailedException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.platform.Cores;
import dev.yonder.internal.protocol.active.ActiveMessages;
import dev.yonder.internal.protocol.collective.CollectiveFrames;
import dev.yonder.internal.protocol.collective.Hosts;
import dev.yonder.internal.protocol.collective.Quiescence;
import dev.yonder.internal.protocol.gpu.Gpus;
import dev.yonder.internal.protocol.mailbox.MailboxFrames;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.tagged.TaggedFrames;
import dev.yonder.internal.protocol.team.CloseTracker;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.protocol.team.MessageCounts;
import dev.yonder.internal.protocol.window.Windows;
import dev.yonder.internal.protocol.zerocopy.ZeroCopy;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Everything that one rank of one job is made of. */
public final class Rank {
    private static final int JOB_CONTEXT = 0;

    private final Bootstrap bootstrap;
    private final Engine engine;
    private final CloseTracker closings;
    private final MessageCounts ledger;
    private final Rendezvous rendezvous;
    private final ActiveMessages activeMessages;
    private final ZeroCopy zeroCopy;
    private final TaggedFrames taggedFrames;
    private final CollectiveFrames collectiveFrames;
    private final Quiescence quiescence;
    private final Windows windows;
    private final Leaving leaving;
    private final Evictions evictions;
    private final FirstAbort firstAbort;
    private final FailurePolicy policy;
    private final FailureNotices failureNotices;
    private final FailureListeners listeners;
    private final MailboxFrames mailFrames;
    private final Teams teams;
    private final ShrinkNotices shrinkNotices;
    private final TeamState job;
    private final Observatory observatory;
    private final Accounts accounts;
    private final RemoteStatus remoteStatus;
    private final BeanSchedule bean = new BeanSchedule(this);
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final Identity identity;
    private volatile Lineage lineage;
    private volatile boolean killed;
    private volatile Hosts hosts;
    private volatile @Nullable SilentHosts silentHosts;
    private volatile @Nullable Gpus gpus;
    private volatile Runnable onKill = () -> {};

    private Rank(
            Bootstrap bootstrap,
            Identity identity,
            Engine engine,
            Observatory observatory,
            Transports choice,
            FailurePolicy policy) {
        this.identity = identity;
        this.lineage = new Lineage(this, choice, policy);
        this.policy = policy;
        this.observatory = observatory;
        this.bootstrap = bootstrap;
        this.engine = engine;
        this.closings = new CloseTracker(engine);
        this.ledger = new MessageCounts(engine.size());
        this.rendezvous = new Rendezvous(engine);
        this.accounts = new Accounts(engine, rendezvous.pool());
        this.activeMessages = new ActiveMessages(engine, rendezvous, closings, ledger);
        this.zeroCopy = new ZeroCopy(engine, rendezvous, activeMessages, ledger);
        this.taggedFrames = new TaggedFrames(engine, rendezvous);
        this.collectiveFrames = new CollectiveFrames(engine, rendezvous);
        this.quiescence = new Quiescence(engine, activeMessages, ledger);
        this.firstAbort = new FirstAbort(engine);
        this.failureNotices = new FailureNotices(engine);
        this.remoteStatus = new RemoteStatus(engine, observatory.watch(engine.rank()));
        this.windows = new Windows(engine, closings);
        this.leaving = new Leaving(this, policy);
        this.evictions = new Evictions(this);
        this.mailFrames = new MailboxFrames(engine);
        this.shrinkNotices = new ShrinkNotices(engine, rendezvous);
        this.teams = new Teams(this);
        this.listeners = new FailureListeners(engine);
        this.hosts = Hosts.separate(engine.size());
        this.job = new TeamState(this, new Members(JOB_CONTEXT, engine.rank(), engine.size()));
    }

    /** Joins a job. Collective. */
    static Rank join(Bootstrap bootstrap, Settings settings, Transports choice, FailurePolicy policy) {
        Observatory observatory = Observatory.open(bootstrap.size(), bootstrap.rank(), 1);
        try {
            return join(bootstrap, settings, choice, policy, observatory);
        } catch (RuntimeException | Error e) {
            observatory.close();
            throw e;
        }
    }

    /** The same, for one of the ranks that share a process and its observatory. */
    static Rank join(
            Bootstrap bootstrap, Settings settings, Transports choice, FailurePolicy policy, Observatory observatory) {
        Lookout lookout = observatory.watch(bootstrap.rank());
        Identity[] identity = {Identity.NONE};
        List<Transport> transports = choice.open(bootstrap, agreed -> {
            identity[0] = agreed;
            observatory.identify(agreed.jobId());
        });
        Cards cards = new Cards(bootstrap);
        SilentHosts silentHosts = SilentHosts.open(bootstrap, settings, transports);
        try {
            cards.publish(transports, silentHosts, settings);
        } catch (RuntimeException e) {
            if (silentHosts != null) {
                silentHosts.close();
            }
            transports.forEach(Transport::close);
            throw e;
        }
        boolean crowded = Cores.areFewerThan(bootstrap.ranksOnMachine());
        Engine engine =
                new Engine(settings, bootstrap.rank(), bootstrap.size(), crowded, transports, cards, policy::failed);
        Rank rank = new Rank(bootstrap, identity[0], engine, observatory, choice, policy);
        policy.attach(rank);

        Census census = new Census(engine, bootstrap, rank.collectiveFrames);
        Deadlocks.watch(rank, observatory.hasSeveralRanks());
        if (silentHosts != null) {
            silentHosts.serve(engine, cards);
            rank.silentHosts = silentHosts;
        }
        engine.start();
        bootstrap.watch((dead, cause) -> engine.run(() -> rank.hearFromLauncher(dead, cause)));
        rank.locate(census);
        engine.run(() -> cards.joined(engine));
        rank.accounts.open();
        rank.bean.joined(policy.sparesProcess());
        lookout.attach(rank);
        bootstrap.answerStatusWith(rank.lineage);
        return rank;
    }

    private void hearFromLauncher(int dead, String cause) {
        if (dead == engine.rank()) {
            evictions.suffer(cause);
        } else {
            engine.roster().reportDeath(dead, cause);
        }
    }

    private void locate(Census census) {
        try {
            hosts = census.take();
            engine.run(() -> job.collectives().place(hosts));
        } catch (RuntimeException e) {
            if (policy.sparesProcess()) {
                makeFailureKnown();
            }
            stop(false);
            throw e;
        }
    }

    /** Which ranks of the job share a host. */
    public Hosts hosts() {
        return hosts;
    }

    /** In a job that an admission has formed, the number of ranks that admitted the others; else 0. */
    public int veterans() {
        return bootstrap.veterans();
    }

    Bootstrap bootstrap() {
        return bootstrap;
    }

    Identity identity() {
        return identity;
    }

    Lineage lineage() {
        return lineage;
    }

    void belongTo(Lineage earlier) {
        lineage = earlier;
    }

    public Accounts accounts() {
        return accounts;
    }

    /** What {@code yonder status} shows of this job's ranks on all hosts. It asks them, and waits. */
    List<String> statusOfAll() {
        return remoteStatus.gather(accounts.read(false).elapsedNanos());
    }

    BeanSchedule bean() {
        return bean;
    }

    public Teams teams() {
        return teams;
    }

    public MailboxFrames mailFrames() {
        return mailFrames;
    }

    /** Tells a listener of each rank that dies or fails the job, past and to come, each time on a new thread. */
    public void onFailure(IntConsumer listener) {
        listeners.add(listener);
    }

    public Engine engine() {
        return engine;
    }

    public CloseTracker closings() {
        return closings;
    }

    public MessageCounts ledger() {
        return ledger;
    }

    public Rendezvous rendezvous() {
        return rendezvous;
    }

    public Gpus gpus() {
        Gpus known = gpus;
        return known != null ? known : engine.locked(this::makeGpus);
    }

    private Gpus makeGpus() {
        Gpus made = gpus != null ? gpus : new Gpus(engine, rendezvous);
        gpus = made;
        return made;
    }

    public ZeroCopy zeroCopy() {
        return zeroCopy;
    }

    public ActiveMessages activeMessages() {
        return activeMessages;
    }

    TaggedFrames taggedFrames() {
        return taggedFrames;
    }

    CollectiveFrames collectiveFrames() {
        return collectiveFrames;
    }

    ShrinkNotices shrinkNotices() {
        return shrinkNotices;
    }

    Windows windows() {
        return windows;
    }

    Quiescence quiescence() {
        return quiescence;
    }

    /** The team of all ranks. */
    public TeamState job() {
        return job;
    }

    /** Ends the whole job. Where that does not end this process, it throws. */
    public void abort(int status, String reason) {
        AbortedException aborted = new AbortedException(status, reason);
        if (policy.sparesProcess()) {
            engine.fail(aborted);
            makeFailureKnown();
            throw new JobFailedException(aborted);
        }
        awaitTurnToAbort();
        policy.beforeEnd(aborted);
        bootstrap.abort(status, reason);
        throw aborted;
    }

    /**
     * Fails this rank and no other, as when the job has gone on without it. Its calls throw with the cause, and its listeners
     * are told of its own rank. No process is ended, and no peer is told. Any thread, with or without the engine lock.
     */
    public void failAlone(Throwable cause) {
        engine.run(() -> {
            if (engine.halt(cause)) {
                failureNotices.withhold();
                listeners.tell(engine.rank());
                if (policy.sparesProcess()) {
                    policy.failed(cause);
                }
            }
        });
    }

    /** Tells the listeners and the peers if the job has failed, and whether all peers now know. Can be repeated. */
    boolean makeFailureKnown() {
        Throwable failure = engine.failure();
        if (failure == null) {
            return false;
        }
        engine.run(() -> listeners.tell(ReportedFailure.originOf(failure, engine.rank())));
        return failureNotices.spread();
    }

    /** Fails the job unless it has failed, and returns when this process may end with every rank knowing why. */
    void announceEnd(Throwable cause) {
        engine.halt(cause);
        failureNotices.spread();
        if (engine.failure() instanceof ReportedFailure reported) {
            failureNotices.awaitEndOf(ReportedFailure.originOf(reported, engine.rank()));
        }
    }

    /** Returns when this rank is to show its reason. If another is, the launcher ends this process meanwhile. */
    void awaitTurnToAbort() {
        if (!bootstrap.showsFirstAbortOnly()) {
            firstAbort.awaitTurn();
        }
    }

    public void evict(int[] ranks) {
        evictions.evict(ranks);
    }

    /** Whether the other ranks have put this one out. Its failure is then none of theirs. */
    boolean isEvicted() {
        return engine.roster().evictions().containsKey(engine.rank());
    }

    /** Leaves in good order, which waits for every other rank to leave. Can be repeated. */
    public void leave() {
        leaving.leave(false);
    }

    /** Leaves for a process that lives on whatever comes of it, so that a failure must be made known to the others. */
    public void close() {
        leaving.close(false);
    }

    /** Like {@link #close}, but waits for no other rank to leave. */
    public void leaveAlone() {
        leaving.close(true);
    }

    Leaving leaving() {
        return leaving;
    }

    /** Frees everything at once. Unless the rank has left in good order, its peers see it die. */
    public void stop(boolean left) {
        leaving.forgo();
        if (stopped.compareAndSet(false, true)) {
            accounts.handIn(left);
            bean.close();
            observatory.forget(engine.rank());
            engine.stop();
            activeMessages.stop(left);
            engine.run(() -> {
                collectiveFrames.close();
                zeroCopy.close();
                windows.stop();
                rendezvous.close();
                engine.pool().close();
                if (silentHosts != null) {
                    silentHosts.close();
                }
            });
            Gpus used = gpus;
            if (used != null) {
                used.close();
            }
            lineage.stopped(this);
        }
    }

    /**
     * For tests, from any thread: stops a rank that is a thread as if its process were killed. The job goes on. A second
     * caller waits for the first, or it would announce the death of a rank that still runs.
     */
    synchronized void kill() {
        killed = true;
        lineage.stop();
        stop(false);
        bootstrap.abandon();
        onKill.run();
    }

    boolean isKilled() {
        return killed;
    }

    void onKill(Runnable tellOthers) {
        onKill = tellOthers;
    }
}

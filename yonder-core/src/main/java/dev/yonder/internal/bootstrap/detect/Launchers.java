package dev.yonder.internal.bootstrap.detect;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.address.AddressBootstrap;
import dev.yonder.internal.bootstrap.address.RendezvousAddress;
import dev.yonder.internal.bootstrap.common.AbortHandler;
import dev.yonder.internal.bootstrap.common.RankPlacement;
import dev.yonder.internal.bootstrap.inprocess.InProcessJob;
import dev.yonder.internal.bootstrap.pmi.InheritedPipe;
import dev.yonder.internal.bootstrap.pmi.PmiClient;
import dev.yonder.internal.bootstrap.pmi.PmiCredentials;
import dev.yonder.internal.bootstrap.pmi.PmiDialect;
import dev.yonder.internal.bootstrap.pmix.PmixClient;
import dev.yonder.internal.platform.InheritedSocket;
import dev.yonder.internal.platform.Linux;
import dev.yonder.internal.platform.OwnProcess;
import dev.yonder.internal.platform.ParentProcess;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Map;
import java.util.Optional;

/** The launchers that can start a rank, each known by the variables that it sets. */
public final class Launchers {
    /**
     * The system property that marks the launcher's connection as used. A process has only one, which all its class
     * loaders share.
     */
    private static final String JOINED = "dev.yonder.joined";

    private static final String ALONE = "To run it on its own, set " + Setting.LAUNCHER.variable() + "=none";

    private Launchers() {}

    /** Connects to the launcher that started this process. Empty if there is none; throws if it is out of reach. */
    public static Optional<Bootstrap> detect(Settings settings) {
        long graceNanos = settings.number(Setting.SHUTDOWN_GRACE);
        return detect(settings, new AbortHandler(status -> OwnProcess.halt(status, graceNanos)));
    }

    /** The same, with a handler that decides what an abort does to this process. */
    public static Optional<Bootstrap> detect(Settings settings, AbortHandler abortHandler) {
        return detect(settings, System.getenv(), abortHandler);
    }

    /** How many ranks the environment says are on this machine, before any has joined. */
    public static int ranksOnMachine(Map<String, String> environment) {
        return new LauncherEnvironment(environment).ranksOnMachine();
    }

    /** Throws if this process, which is about to start ranks, is itself one of several tasks or of a rendezvous. */
    public static void requireNoSiblings(Settings settings, Map<String, String> environment) {
        if (!settings.is(Setting.RENDEZVOUS_RANK, Setting.RENDEZVOUS_RANK.defaultText())) {
            throw new IllegalArgumentException("'yonder run' starts ranks itself, and each would claim "
                    + settings.describe(Setting.RENDEZVOUS_RANK) + ". At a rendezvous, use 'yonder exec' with no -n."
                    + " To run it on its own, unset the YONDER_RENDEZVOUS_ variables");
        }
        Optional<String> sign = settings.is(Setting.LAUNCHER, "none")
                ? Optional.empty()
                : new LauncherEnvironment(environment).signOfSiblings();
        if (sign.isPresent()) {
            throw new IllegalArgumentException("'yonder run' starts ranks itself, but is one of several tasks ("
                    + sign.get() + "), so each would start a separate job. Under mpiexec, mpirun or srun, use 'yonder"
                    + " exec' with no -n. " + ALONE);
        }
    }

    /** Launchers nest, and a process inherits the variables of all, so the innermost is tried first. */
    static Optional<Bootstrap> detect(Settings settings, Map<String, String> environment, AbortHandler abortHandler) {
        if (RendezvousAddress.isAddressOnly(settings)) {
            // The address serves only for admission. If this process is about to start copies of itself, they get their
            // launcher from it.
            Optional<Bootstrap> launcher = launcher(settings, environment, abortHandler);
            if (launcher.isPresent() || settings.integer(Setting.RANKS) > 1) {
                return launcher;
            }
            if (settings.is(Setting.RENDEZVOUS_NEWCOMER, "true")) {
                return Optional.of(
                        new InProcessJob(1, (status, reason) -> abortHandler.aborted(0, status, reason)).bootstrap(0));
            }
        }
        Optional<RendezvousAddress> rendezvous = RendezvousAddress.find(settings);
        return rendezvous.isPresent()
                ? Optional.of(new AddressBootstrap(rendezvous.get(), settings, abortHandler))
                : launcher(settings, environment, abortHandler);
    }

    private static Optional<Bootstrap> launcher(
            Settings settings, Map<String, String> environment, AbortHandler abortHandler) {
        Optional<PmiCredentials> credentials = PmiCredentials.find(environment);
        if (credentials.isPresent()) {
            return Optional.of(credentials.get().accept(settings, abortHandler));
        }
        return settings.is(Setting.LAUNCHER, "none")
                ? Optional.empty()
                : foreign(settings, new LauncherEnvironment(environment), abortHandler);
    }

    private static Optional<Bootstrap> foreign(
            Settings settings, LauncherEnvironment variables, AbortHandler abortHandler) {
        InheritedSocket socket = new InheritedSocket(variables.has("PMI_FD") ? variables.number("PMI_FD") : -1);
        if (socket.isOpen()) {
            RankPlacement place = new RankPlacement(
                    variables.number("PMI_RANK"), variables.number("PMI_SIZE"), variables.ranksOnMachine());
            claimLine(abortHandler);
            if (socket.hasEnded()) {
                requireAlone(place);
                return Optional.empty();
            }
            return Optional.of(
                    new PmiClient(new InheritedPipe(socket), place, PmiDialect.STANDARD, settings, abortHandler));
        }
        if (variables.has("PMIX_NAMESPACE")) {
            claimLine(abortHandler);
            return Optional.of(new PmixClient(settings, abortHandler));
        }
        Optional<String> sign = variables.signOfSiblings();
        if (sign.isPresent()) {
            throw new YonderException("this process is one of several tasks (" + sign.get() + "), but "
                    + remedy(variables) + ", or give the yonder.rendezvous settings. " + ALONE);
        }
        return Optional.empty();
    }

    /**
     * A PMI-1 launcher closes the socket once a task's first program has finalized. A job of one task can run without
     * it, and a larger one cannot.
     */
    private static void requireAlone(RankPlacement place) {
        if (place.size() > 1) {
            throw new YonderException("rank " + place.rank() + " cannot join: an earlier program of this task has used"
                    + " up the line to the launcher (PMI_FD), which serves one. Give each program an mpiexec or srun of"
                    + " its own, or give the yonder.rendezvous settings. " + ALONE);
        }
    }

    private static String remedy(LauncherEnvironment variables) {
        if (variables.has("PMI_FD")) {
            return "the launcher's socket (PMI_FD=" + variables.number("PMI_FD") + ") was closed on the way here. Start"
                    + " java directly or through 'yonder exec', and not from Maven, Gradle or another JVM";
        }
        String unconnected = "its launcher offers no way to connect them. Use ";
        if (variables.has("FLUX_JOB_SIZE")) {
            return unconnected + "'flux run -o pmi=simple'";
        }
        return variables.has("PALS_RANKID")
                ? unconnected + "'mpiexec --pmi=pmix'"
                : unconnected + "'srun --mpi=pmix', 'srun --mpi=pmi2', mpirun, or mpiexec without -pmi-port";
    }

    private static void claimLine(AbortHandler abortHandler) {
        Optional<String> whyNot = Linux.whyUnavailable();
        if (whyNot.isPresent()) {
            throw new YonderException("cannot talk to the launcher: " + whyNot.get());
        }
        if (System.getProperties().putIfAbsent(JOINED, "true") != null) {
            throw new IllegalStateException(
                    "mpiexec, mpirun and srun let a process join its job once, and this one has."
                            + " Keep one Job open, or give the yonder.rendezvous settings for each further job");
        }
        // A closed connection shows the launcher's death sooner, but the connection is gone once the rank has left the
        // job.
        if (abortHandler.ownsProcess()) {
            ParentProcess.onExit(abortHandler::launcherLost);
        }
    }
}

package dev.yonder.internal.bootstrap.detect;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.pmi.Invitation;
import dev.yonder.internal.settings.Settings;
import java.util.Optional;

/** The launchers that can start a rank, each known by the variables that it sets. */
public final class Launchers {
    private Launchers() {}

    /** Connects to the launcher that started this process. Empty if there is none; throws if it is out of reach. */
    public static Optional<Bootstrap> detect(Settings settings) {
        return Invitation.find(System.getenv())
                .map(invitation -> invitation.accept(settings, Runtime.getRuntime()::halt));
    }
}

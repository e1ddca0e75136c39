package dev.yonder.internal.runtime.admission;

import dev.yonder.data.Codec;
import dev.yonder.internal.runtime.TeamState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ranks on one side of an admission, in a team that nothing else uses. Its collectives take values of any size. */
public interface AdmissionGroup {
    TeamState team();

    /** Gives the root each member's value, and the others an empty list. */
    <T> List<T> gather(int root, T value, Codec<T> codec);

    <T> T broadcast(int root, @Nullable T value, Codec<T> codec);
}

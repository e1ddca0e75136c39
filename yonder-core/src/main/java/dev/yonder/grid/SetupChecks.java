package dev.yonder.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.Team;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Collective checks for set-up. What one rank refuses throws on all, so that none is left waiting for it. */
final class SetupChecks {
    private SetupChecks() {}

    static void requireNoProblem(Team team, @Nullable String problem) {
        int first = team.allReduceInt(Op.MIN, problem == null ? team.size() : team.rank());
        if (first < team.size()) {
            throw new IllegalArgumentException(textOf(team, first, problem == null ? "" : problem));
        }
    }

    static void requireSame(Team team, String what, Object value) {
        String own = value.toString();
        String first = textOf(team, 0, own);
        requireNoProblem(
                team,
                own.equals(first)
                        ? null
                        : "the ranks differ in " + what + ": rank 0 has " + first + " and rank " + team.rank() + " has "
                                + own);
    }

    private static String textOf(Team team, int root, String own) {
        byte[] bytes = own.getBytes(UTF_8);
        int[] length = {bytes.length};
        team.broadcast(root, MemorySegment.ofArray(length));
        byte[] text = team.rank() == root ? bytes : new byte[length[0]];
        team.broadcast(root, MemorySegment.ofArray(text));
        return new String(text, UTF_8);
    }
}

package dev.yonder.collection;

import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.error.CodecException;
import dev.yonder.error.YonderException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collective checks that end alike on every member. */
final class CollectiveChecks {
    private CollectiveChecks() {}

    static void requireSameSchema(Team team, String what, String schema) {
        List<String> schemas = team.allGather(schema, Codec.of(String.class));
        for (int rank = 1; rank < schemas.size(); rank++) {
            if (!schemas.get(rank).equals(schemas.getFirst())) {
                throw new CodecException("the ranks' " + what + " differ: rank 0 has " + schemas.getFirst()
                        + ", and rank " + rank + " has " + schemas.get(rank));
            }
        }
    }

    /** Gives every member an exception that quotes the failure of one, which is the only one that must have it. */
    static YonderException share(Team team, int failedRank, @Nullable Throwable own, String what) {
        StringWriter trace = new StringWriter();
        if (own != null) {
            own.printStackTrace(new PrintWriter(trace));
        }
        String text = team.broadcast(failedRank, trace.toString().stripTrailing(), Codec.of(String.class));
        return new YonderException(what + " on rank " + failedRank + ": " + text, own);
    }
}

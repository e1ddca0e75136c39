package dev.yonder.internal.runtime.start;

import dev.yonder.internal.runtime.Rank;

/** What a rank does between joining and leaving. */
public interface RankBody {
    void run(Rank rank) throws Exception;
}

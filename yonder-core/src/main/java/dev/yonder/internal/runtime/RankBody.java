package dev.yonder.internal.runtime;

/** What a rank does between joining and leaving. */
public interface RankBody {
    void run(Rank rank) throws Exception;
}

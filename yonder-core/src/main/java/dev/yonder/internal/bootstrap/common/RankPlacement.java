package dev.yonder.internal.bootstrap.common;

/** Where a launcher has put a rank. */
public record RankPlacement(int rank, int size, int ranksOnMachine) {
    public boolean singleMachine() {
        return ranksOnMachine == size;
    }
}

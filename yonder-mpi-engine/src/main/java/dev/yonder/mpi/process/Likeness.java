package dev.yonder.mpi.process;

/** How alike two groups or communicators are, from the most to the least. */
public enum Likeness {
    IDENTICAL,
    CONGRUENT,
    SIMILAR,
    UNEQUAL
}

package dev.yonder.mpi.file;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;

/** How a file was opened, as the bits of MPI's access mode. */
public record Mode(int bits) {
    public static final int CREATE = 1;
    public static final int READ_ONLY = 2;
    public static final int WRITE_ONLY = 4;
    public static final int READ_WRITE = 8;
    public static final int DELETE_ON_CLOSE = 16;
    public static final int UNIQUE_OPEN = 32;
    public static final int EXCLUSIVE = 64;
    public static final int APPEND = 128;
    public static final int SEQUENTIAL = 256;

    void requireValid() {
        Checks.require(
                Integer.bitCount(bits & (READ_ONLY | WRITE_ONLY | READ_WRITE)) == 1,
                ErrorClass.AMODE,
                "a mode needs exactly one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR, unlike",
                bits);
        Checks.require(
                writes() || !has(CREATE | EXCLUSIVE),
                ErrorClass.AMODE,
                "MODE_RDONLY does not go with MODE_CREATE or MODE_EXCL");
        Checks.require(
                !has(READ_WRITE) || !has(SEQUENTIAL), ErrorClass.AMODE, "MODE_RDWR does not go with MODE_SEQUENTIAL");
    }

    /** Whether any of the flags is set. */
    boolean has(int flags) {
        return (bits & flags) != 0;
    }

    boolean reads() {
        return !has(WRITE_ONLY);
    }

    boolean writes() {
        return !has(READ_ONLY);
    }

    void requireAllows(boolean writing) {
        Checks.require(!writing || writes(), ErrorClass.READ_ONLY, "the file was opened with MODE_RDONLY");
        Checks.require(writing || reads(), ErrorClass.ACCESS, "the file was opened with MODE_WRONLY");
    }
}

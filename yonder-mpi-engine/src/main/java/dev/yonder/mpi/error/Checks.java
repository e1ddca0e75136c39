package dev.yonder.mpi.error;

import org.jspecify.annotations.Nullable;

/** Checks that throw {@link Misuse}. They stand apart from it, since the JIT inlines no method of an exception's class. */
public final class Checks {
    private Checks() {}

    public static void require(boolean holds, int errorClass, String message) {
        if (!holds) {
            throw new Misuse(errorClass, message);
        }
    }

    /** Builds no text unless the check fails. */
    public static void require(boolean holds, int errorClass, String message, long number) {
        if (!holds) {
            throw new Misuse(errorClass, message + " " + number);
        }
    }

    public static <T> T present(@Nullable T value, int errorClass, String message) {
        if (value == null) {
            throw new Misuse(errorClass, message);
        }
        return value;
    }

    public static int index(int index, int size, int errorClass, String noun) {
        if (index < 0 || index >= size) {
            throw new Misuse(errorClass, "there is no " + noun + " " + index + " among " + size);
        }
        return index;
    }

    public static void requireLength(int length, int needed, String noun) {
        if (length < needed) {
            throw new Misuse(ErrorClass.ARG, "there are " + length + " " + noun + " where " + needed + " are needed");
        }
    }
}

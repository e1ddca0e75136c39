package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.constant.ConstantDescs;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * The constants of one copy of a loop. As a record in a static final field, its components are constants to the
 * compiler too, and a cast to one of its classes tells the compiler a segment's class.
 */
public record Specialisation(
        Op op,
        DataType type,
        Class<? extends MemorySegment> left,
        Class<? extends MemorySegment> right,
        Class<? extends MemorySegment> into) {
    /** The constants that {@link SpecialisedLoops} gave to the copy whose lookup this is. */
    public static Specialisation of(MethodHandles.Lookup copy) {
        try {
            return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, Specialisation.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a loop cannot read its own constants", e);
        }
    }
}

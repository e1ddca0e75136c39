package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Gives a hidden copy of a template class for each operator, type and classes of segments, made on first use.
 *
 * <p>A loop is fast only where all of these are constants. The Vector API needs that to emit vector instructions, and
 * once a program has used three classes of segment, each access to one of unknown class makes virtual calls.
 */
public final class SpecialisedLoops implements Loop.Source {
    private static final int TYPES = DataType.values().length;
    private static final int KINDS = ArrayKind.values().length;

    private final MethodHandles.Lookup owner;
    private final Class<? extends Loop> template;
    private final AtomicReferenceArray<AtomicReferenceArray<Loop>> copies =
            new AtomicReferenceArray<>(Op.values().length * TYPES);

    /** The template lies in the owner's package, and reads its constants with {@link Specialisation#of}. */
    public SpecialisedLoops(MethodHandles.Lookup owner, Class<? extends Loop> template) {
        this.owner = owner;
        this.template = template;
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The ordinals only index a table in memory.
    public Loop find(Op op, DataType type, MemorySegment left, MemorySegment right, MemorySegment into) {
        // Threads that race here make a spare copy, which is collected.
        int row = op.ordinal() * TYPES + type.ordinal();
        AtomicReferenceArray<Loop> byClasses = copies.get(row);
        if (byClasses == null) {
            byClasses = new AtomicReferenceArray<>(KINDS * KINDS * KINDS);
            copies.set(row, byClasses);
        }
        int column = (kind(left) * KINDS + kind(right)) * KINDS + kind(into);
        Loop loop = byClasses.get(column);
        if (loop == null) {
            loop = define(new Specialisation(op, type, classOf(left), classOf(right), classOf(into)));
            byClasses.set(column, loop);
        }
        return loop;
    }

    @SuppressWarnings("EnumOrdinal") // The ordinal only indexes a table in memory.
    private static int kind(MemorySegment segment) {
        return ArrayKind.of(segment).ordinal();
    }

    /** The class of mapped segments extends that of native ones, and shares its loops. */
    private static Class<? extends MemorySegment> classOf(MemorySegment segment) {
        return (segment.isNative() ? MemorySegment.NULL : segment).getClass();
    }

    private Loop define(Specialisation constants) {
        try (InputStream code = template.getResourceAsStream(template.getSimpleName() + ".class")) {
            MethodHandles.Lookup copy = owner.defineHiddenClassWithClassData(
                    Objects.requireNonNull(code).readAllBytes(), constants, true);
            var constructor = copy.lookupClass().asSubclass(Loop.class).getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot make the loop for " + constants, e);
        }
    }
}

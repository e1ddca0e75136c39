package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.List;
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

    /** The class of mapped segments extends that of native ones, and shares its loops. */
    private static final List<Class<? extends MemorySegment>> CLASSES = List.of(
            MemorySegment.NULL.getClass(),
            MemorySegment.ofArray(new double[0]).getClass(),
            MemorySegment.ofArray(new long[0]).getClass(),
            MemorySegment.ofArray(new int[0]).getClass(),
            MemorySegment.ofArray(new float[0]).getClass(),
            MemorySegment.ofArray(new byte[0]).getClass(),
            MemorySegment.ofArray(new short[0]).getClass(),
            MemorySegment.ofArray(new char[0]).getClass());

    private static final int KINDS = CLASSES.size();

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
            loop = define(new Specialisation(
                    op,
                    type,
                    type.bytes(),
                    CLASSES.get(kind(left)),
                    CLASSES.get(kind(right)),
                    CLASSES.get(kind(into))));
            byClasses.set(column, loop);
        }
        return loop;
    }

    private static int kind(MemorySegment segment) {
        int kind = 0;
        while (!CLASSES.get(kind).isInstance(segment)) {
            kind++;
        }
        return kind;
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

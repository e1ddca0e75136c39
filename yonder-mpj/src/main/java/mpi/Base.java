package mpi;

import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.data.Predefined;
import org.jspecify.annotations.Nullable;

/** The type of a datatype's elements, with MPJ Express's number for it. */
enum Base {
    /** That of no datatype, and of a struct with no elements, which fits every buffer. */
    NULL(0, Predefined.PACKED),
    BYTE(1, Predefined.SIGNED_BYTE),
    CHAR(2, Predefined.CHAR),
    SHORT(3, Predefined.SHORT),
    BOOLEAN(4, Predefined.BOOLEAN),
    INT(5, Predefined.INT),
    LONG(6, Predefined.LONG),
    FLOAT(7, Predefined.FLOAT),
    DOUBLE(8, Predefined.DOUBLE),
    PACKED(9, Predefined.PACKED),
    LB(10, Predefined.PACKED),
    UB(11, Predefined.PACKED),
    /** The engine works out where objects lie as if each were a byte. */
    OBJECT(12, Predefined.PACKED);

    final int number;
    final Predefined element;
    final int bytes;

    Base(int number, Predefined element) {
        this.number = number;
        this.element = element;
        bytes = element.type.bytes();
    }

    Datatype datatype() {
        return new Datatype(this, ItemType.of(element));
    }

    boolean isMarker() {
        return this == LB || this == UB;
    }

    /** Gives the array behind a buffer argument. One of another type is an error only in a call that uses it. */
    @Nullable
    Object arrayOf(@Nullable Object buffer) {
        if (buffer == null
                || this == NULL
                || (this == OBJECT ? buffer instanceof Object[] : buffer.getClass() == element.arrayType)) {
            return buffer;
        }
        return this == PACKED && buffer instanceof mpjbuf.Buffer packed
                ? packed.array()
                : new Buffers.Unfit("MPI." + this + " does not fit a buffer of type "
                        + buffer.getClass().getTypeName());
    }
}

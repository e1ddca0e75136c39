package dev.yonder.data;

import java.util.Objects;

/** How a collective combines elements: by a predefined operator, or by the user's code. Immutable. */
public sealed interface Reduction {
    /**
     * {@return the reduction by a predefined operator}
     *
     * @param op the operator, which the type must have; not {@link Op#REPLACE} or {@link Op#NO_OP}
     * @param type the type of the elements
     */
    static Reduction of(Op op, DataType type) {
        return new Predefined(op, type);
    }

    /**
     * {@return the reduction by the user's code, which is applied in rank order}
     *
     * @param reducer runs on the caller's thread in a plain call, and on a thread of its own in an async one
     * @param elementBytes the size of one element, which is never cut
     */
    static Reduction of(Reducer reducer, long elementBytes) {
        return new Custom(reducer, elementBytes);
    }

    /** {@return the size of one element} */
    long elementBytes();

    /**
     * A reduction by a predefined operator.
     *
     * @param op the operator
     * @param type the type of the elements
     */
    record Predefined(Op op, DataType type) implements Reduction {
        /**
         * Refuses an operator that is no reduction of the type.
         *
         * @param op the operator
         * @param type the type of the elements
         */
        public Predefined {
            type.requireReduction(op);
        }

        @Override
        public long elementBytes() {
            return type.bytes();
        }
    }

    /**
     * A reduction by the user's code.
     *
     * @param reducer the code
     * @param elementBytes the size of one element
     */
    record Custom(Reducer reducer, long elementBytes) implements Reduction {
        /**
         * Refuses an element of no size.
         *
         * @param reducer the code
         * @param elementBytes the size of one element
         */
        public Custom {
            Objects.requireNonNull(reducer, "reducer");
            if (elementBytes < 1) {
                throw new IllegalArgumentException("an element has at least 1 byte, not " + elementBytes);
            }
        }
    }
}

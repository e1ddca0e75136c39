package dev.yonder.data;

import dev.yonder.error.CodecException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The codec for a recursive use of a type inside itself. It limits the depth, so that neither a cycle nor damaged bytes
 * can overflow the stack.
 */
final class BackReference implements Codec<Object> {
    private static final int DEEPEST = 256;

    private final String name;
    private volatile @Nullable Codec<Object> target;

    BackReference(String name) {
        this.name = name;
    }

    void resolve(Codec<Object> codec) {
        target = codec;
    }

    @Override
    public void write(Object value, Encoder out) {
        if (++out.depth > DEEPEST) {
            throw new CodecException(name + " contains itself, or is nested more than " + DEEPEST + " deep");
        }
        Objects.requireNonNull(target).write(value, out);
        out.depth--;
    }

    @Override
    public Object read(Decoder in) {
        if (++in.depth > DEEPEST) {
            throw in.damaged(name + " is nested more than " + DEEPEST + " deep");
        }
        Object value = Objects.requireNonNull(target).read(in);
        in.depth--;
        return value;
    }

    @Override
    public String schema() {
        return name;
    }
}

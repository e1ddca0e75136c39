package dev.yonder.mpj;

import dev.yonder.data.Codec;
import dev.yonder.mpi.collective.Role;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Parts;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The collectives on objects. Each serializes before its first step and reads after its last, so a failure breaks no team. */
public record ObjectCollectives(Context context) {
    private static final Codec<byte[]> BYTES = Codec.of(byte[].class);

    private boolean isRoot(int root) {
        return Role.of(context, root) == Role.ROOT;
    }

    private List<byte[]> write(Parts parts) {
        return IntStream.range(0, context.peers())
                .mapToObj(rank -> Serial.write(parts.part(rank)))
                .toList();
    }

    private static void read(List<byte[]> blocks, Parts into) {
        for (int rank = 0; rank < blocks.size(); rank++) {
            Serial.read(blocks.get(rank), into.part(rank));
        }
    }

    public void broadcast(Data data, int root) {
        byte[] bytes = context.team().broadcast(root, isRoot(root) ? Serial.write(data) : null, BYTES);
        if (!isRoot(root)) {
            Serial.read(bytes, data);
        }
    }

    public void gather(Data sent, Parts into, int root) {
        read(context.team().gather(root, Serial.write(sent), BYTES), into);
    }

    public void scatter(Parts sent, Data into, int root) {
        Serial.read(context.team().scatter(root, isRoot(root) ? write(sent) : null, BYTES), into);
    }

    public void allGather(Data sent, Parts into) {
        read(context.team().allGather(Serial.write(sent), BYTES), into);
    }

    public void allToAll(Parts sent, Parts into) {
        read(context.team().allToAll(write(sent), BYTES), into);
    }

    /**
     * Combines the items of the first so many ranks in rank order, and gives them in a new array, from index 0 on. A rank that
     * needs no result asks for none.
     *
     * @param combiner combines its first argument into its second
     */
    public Data combine(Data sent, int ranks, BiConsumer<Object, Object> combiner) {
        List<byte[]> all = context.team().allGather(Serial.write(sent), BYTES);
        Data result = Data.NONE;
        for (byte[] bytes : all.subList(0, ranks)) {
            Object array = Array.newInstance(
                    sent.buffer() == null
                            ? Object.class
                            : sent.buffer().getClass().getComponentType(),
                    Math.toIntExact(
                            sent.type().map().layout().repeat(sent.count()).highestByte() + 1));
            Data next = new Data(array, 0, sent.count(), sent.type());
            Serial.read(bytes, next);
            if (result.buffer() != null) {
                combiner.accept(result.buffer(), array);
            }
            result = next;
        }
        return result;
    }
}

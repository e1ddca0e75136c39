package dev.yonder.cli.mpi;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Win;

/**
 * Prints what every predefined operator makes of every predefined type, one line for each kind of call. It uses only package
 * {@code mpi}, so it runs on Open MPI too.
 */
final class Operators {
    static final String REFUSED = "refused";

    private static final List<String> TYPES = List.of(
            "BYTE CHAR SHORT BOOLEAN INT LONG FLOAT DOUBLE FLOAT_COMPLEX DOUBLE_COMPLEX INT2 SHORT_INT LONG_INT FLOAT_INT DOUBLE_INT"
                    .split(" "));
    private static final List<String> OPS =
            List.of("MAX MIN SUM PROD LAND LOR LXOR BAND BOR BXOR MAXLOC MINLOC".split(" "));
    /** Too few for Open MPI's vector loops, some of which saturate where its plain loops and Java wrap around. */
    private static final int COUNT = 7;

    private static final int ROOM = 16 * COUNT;

    private Operators() {}

    private interface Call {
        ByteBuffer run(ByteBuffer own, Datatype type, Op op) throws MPIException;
    }

    static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        world.setErrhandler(MPI.ERRORS_RETURN);
        ByteBuffer part = MPI.newByteBuffer(ROOM);
        Win win = new Win(part, ROOM, 1, MPI.INFO_NULL, world);
        win.setErrhandler(MPI.ERRORS_RETURN);
        Map<String, Call> calls = new LinkedHashMap<>();
        calls.put("allReduce", (own, type, op) -> {
            world.allReduce(own, COUNT, type, op);
            return own;
        });
        calls.put("allReduce of one", (own, type, op) -> {
            world.allReduce(own, 1, type, op);
            return own;
        });
        calls.put("scan of an array", Operators::scanOfArray);
        for (String typeName : TYPES) {
            for (String opName : OPS) {
                String reduced = "";
                for (Map.Entry<String, Call> call : calls.entrySet()) {
                    reduced = show(call.getKey(), typeName, opName, call.getValue());
                }
                // Open MPI crashes in an accumulate with an operator that the type lacks, or with a pair of two types.
                if (!reduced.equals(REFUSED) && !typeName.endsWith("_INT")) {
                    show("accumulate", typeName, opName, (own, type, op) -> accumulate(win, part, own, type, op));
                }
            }
        }
        win.free();
        MPI.Finalize();
    }

    private static ByteBuffer accumulate(Win win, ByteBuffer part, ByteBuffer own, Datatype type, Op op)
            throws MPIException {
        part.put(0, own, 0, ROOM);
        win.fence(0);
        win.accumulate(own, COUNT, type, (MPI.COMM_WORLD.getRank() + 1) % MPI.COMM_WORLD.getSize(), 0, COUNT, type, op);
        win.fence(0);
        return part;
    }

    private static ByteBuffer scanOfArray(ByteBuffer own, Datatype type, Op op) throws MPIException {
        Class<?> element = byte.class;
        for (Map.Entry<Datatype, Class<?>> known : Map.<Datatype, Class<?>>of(
                        MPI.CHAR,
                        char.class,
                        MPI.SHORT,
                        short.class,
                        MPI.INT,
                        int.class,
                        MPI.LONG,
                        long.class,
                        MPI.FLOAT,
                        float.class,
                        MPI.DOUBLE,
                        double.class,
                        MPI.FLOAT_COMPLEX,
                        float.class,
                        MPI.DOUBLE_COMPLEX,
                        double.class)
                .entrySet()) {
            element = known.getKey().equals(type) ? known.getValue() : element;
        }
        Object array = Array.newInstance(element, ROOM);
        MPI.COMM_SELF.sendRecv(own, COUNT, type, 0, 0, array, COUNT, type, 0, 0);
        MPI.COMM_WORLD.scan(array, COUNT, type, op);
        MPI.COMM_SELF.sendRecv(array, COUNT, type, 0, 0, own, COUNT, type, 0, 0);
        return own;
    }

    private static String show(String name, String typeName, String opName, Call call) throws Exception {
        Datatype type = (Datatype) constant(typeName);
        String result;
        try {
            ByteBuffer reduced = call.run(operands(typeName, MPI.COMM_WORLD.getRank()), type, (Op) constant(opName));
            byte[] packed = new byte[ROOM];
            int end = MPI.COMM_SELF.pack(reduced, COUNT, type, packed, 0);
            result = HexFormat.of().formatHex(packed, 0, end);
        } catch (MPIException e) {
            result = REFUSED;
        }
        if (MPI.COMM_WORLD.getRank() == MPI.COMM_WORLD.getSize() - 1) {
            IO.println(name + " " + typeName + " " + opName + ": " + result);
        }
        return result;
    }

    private static Object constant(String name) throws ReflectiveOperationException {
        return MPI.class.getField(name).get(null);
    }

    /** Gives values of both signs, with zeros and ties. Floating-point ones are small integers, so any order of sums is exact. */
    private static ByteBuffer operands(String type, int rank) {
        SplittableRandom random = new SplittableRandom(rank);
        ByteBuffer buffer = MPI.newByteBuffer(ROOM);
        boolean isPair = type.contains("INT") && !type.equals("INT");
        for (int i = 0; i < COUNT * (type.contains("COMPLEX") ? 2 : 1); i++) {
            long bits = i == 1 + rank || i == 5 ? 0 : random.nextLong();
            int small = bits == 0 && isPair ? 0 : (int) (bits % 9) | 1;
            switch (type.split("[_2]", 2)[0]) {
                case "BOOLEAN" -> buffer.put((byte) (bits & 1));
                case "BYTE" -> buffer.put((byte) bits);
                case "CHAR", "SHORT" -> buffer.putShort((short) bits);
                case "INT" -> buffer.putInt((int) bits);
                case "LONG" -> buffer.putLong(bits);
                case "FLOAT" -> buffer.putFloat(small);
                default -> buffer.putDouble(small);
            }
            if (isPair) {
                int half = type.equals("LONG_INT") || type.equals("DOUBLE_INT") ? Long.BYTES : Integer.BYTES;
                buffer.putInt((2 * i + 1) * half, random.nextInt(100)).position((2 * i + 2) * half);
            }
        }
        return buffer.clear();
    }
}

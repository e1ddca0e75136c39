// Writes dev/yonder/ArrayOperations.java, which has each of a team's calls once for each primitive type.
//
//     java scripts/ArrayOverloads.java yonder-core/src/main/java/dev/yonder/ArrayOperations.java
//     mvn -q spotless:apply

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

final class ArrayOverloads {
    private static final List<String> TYPES = List.of("byte", "short", "char", "int", "long", "float", "double");
    private static final String REQUEST = "Request<@Nullable Void>";
    private static final String HEAD = """
            // Written by scripts/ArrayOverloads.java. Change that file, and run it.
            package dev.yonder;

            import dev.yonder.data.DataType;
            import dev.yonder.data.Op;
            import java.lang.foreign.MemorySegment;
            import java.time.Duration;
            import org.jspecify.annotations.Nullable;

            /**
             * A {@link Team}'s calls on primitive arrays. The rules are those of the team's calls of the same names.
             *
             * {@snippet :
             * double[] forces = {job.rank(), 1};
             * job.allReduce(Op.SUM, forces);
             * int[] all = job.allGather(new int[job.rank()]);
             * }
             *
             * <p>Offsets and counts are in elements, and a range outside its array throws {@link IndexOutOfBoundsException}
             * before anything is sent. A plain call has finished with its arrays when it returns. A call that ends in {@code Async}
             * never waits, and borrows them until its request is over. The calls that return an array exchange the lengths
             * themselves, so these may differ; every member uses that form. A {@code char} is reduced as an unsigned number. A
             * {@code boolean[]} travels as a copy of one byte an element.
             *
             * <p>Where a call has a source and a destination, {@code count} is the length of one member's block. With {@code counts},
             * the blocks follow each other from the start of their arrays, which may be longer. An array that only the
             * root uses may be null on the others.
             */
            public abstract sealed class ArrayOperations extends ValueOperations permits Team {
                ArrayOperations() {}
            """;

    private final StringBuilder out = new StringBuilder(HEAD);

    /** An array that a call reads or writes: all of it, or a range if there is an offset. */
    private record Operand(String array, String offset, String count, boolean rootOnly) {
        static Operand whole(String array, boolean rootOnly) {
            return new Operand(array, "", "", rootOnly);
        }

        String parameter() {
            return (rootOnly ? "$T @Nullable [] " : "$T[] ") + array + (offset.isEmpty() ? "" : ", int " + offset);
        }

        String segment() {
            String all = "MemorySegment.ofArray(" + checked() + ")";
            return orElse(
                    offset.isEmpty() ? all : "ArrayArguments.range(" + all + ", $TYPE, " + offset + ", " + count + ")",
                    "MemorySegment.NULL");
        }

        /** The segment of the first so many elements, or of all if the count is empty. */
        String first(String elements) {
            return elements.isEmpty() ? segment() : "ArrayArguments.first(%s, $TYPE, %s, \"%s\")".formatted(segment(), elements, array);
        }

        /** The array, the offset and the count, as Booleans takes them. */
        String booleans() {
            return orElse(checked(), "new boolean[0]") + ", "
                    + (offset.isEmpty()
                            ? "0, " + orElse(checked() + ".length", "0")
                            : orElse(offset, "0") + ", " + orElse(count, "0"));
        }

        private String checked() {
            return rootOnly ? "ArrayArguments.roots(" + array + ")" : array;
        }

        private String orElse(String atRoot, String elsewhere) {
            return rootOnly ? "isRoot ? " + atRoot + " : " + elsewhere : atRoot;
        }
    }

    void main(String[] arguments) throws IOException {
        messages();
        inPlace();
        equalBlocks();
        countedBlocks();
        unevenBlocks();
        unevenBlocksAsync();
        Files.writeString(Path.of(arguments[0]), out + "}\n");
    }

    private void messages() {
        String to = "int rank, int tag, ";
        for (String async : List.of("", "Async")) {
            boolean plain = async.isEmpty();
            ranged(
                    plain ? "Sends %s, and waits as a send of a segment does." : "Starts a send of %s.",
                    plain ? "void" : REQUEST,
                    "send" + async,
                    to,
                    "team().send" + async + "(rank, tag, $DATA)");
            ranged(
                    plain
                            ? "Sends %s, and waits until a receive has taken it."
                            : "Starts a send of %s, which is over when a receive has taken it.",
                    plain ? "void" : REQUEST,
                    "sendSynchronous" + async,
                    to,
                    "team().sendSynchronous" + async + "(rank, tag, $DATA)");
            ranged(
                    plain ? "Waits for a message, and puts it in the start of %s." : "Starts a receive into %s.",
                    plain ? "Received" : "Request<Received>",
                    "receive" + async,
                    to,
                    "team().receive" + async + "(rank, tag, $DATA)");
        }
        ranged(
                "Receives into %s, with a time limit for the message to turn up.",
                "Received", "receive", to, ", Duration timeout", "team().receive(rank, tag, $DATA, timeout)");
        String head = "Received sendAndReceive(int target, int sendTag, %s, int source, int receiveTag, %s)";
        String call = "sendAndReceive(target, sendTag, %s, source, receiveTag, %s)";
        twoArrays(
                "Sends one array and receives into another at once, and waits for both.",
                head,
                call,
                Operand.whole("data", false),
                Operand.whole("into", false));
        twoArrays(
                "Sends one range and receives into another at once, and waits for both.",
                head.replace("%s, int source", "%s, int count, int source").replace("%s)", "%s, int intoCount)"),
                call,
                new Operand("data", "offset", "count", false),
                new Operand("into", "intoOffset", "intoCount", false));
    }

    private void inPlace() {
        inPlace("Copies %s from the root to every other member.", "broadcast", "int root, ", "root, $DATA");
        String both = "$REDUCTION, memory, memory";
        inPlace("Combines %s of each member into the root's.", "reduce", "int root, Op op, ", "root, " + both);
        inPlace("Combines %s of each member, in place on all.", "allReduce", "Op op, ", both);
        inPlace("Combines %s of the ranks up to this one, in place.", "scan", "Op op, ", both);
        inPlace("Combines %s of the ranks below this one, in place; rank 0's stays.", "exclusiveScan", "Op op, ", both);
    }

    private void inPlace(String what, String name, String first, String arguments) {
        String prelude = arguments.contains("memory") ? "MemorySegment memory = $DATA;\n" : "";
        ranged(what + " Collective; waits.", "void", name, first, prelude + "team()." + name + "(" + arguments + ")");
        ranged(
                what + " Collective; never waits.",
                REQUEST,
                name + "Async",
                first,
                prelude + "team()." + name + "Async(" + arguments + ")");
    }

    private void equalBlocks() {
        equalBlocks("Combines sources of one block a member, and gives each its block.", "reduceScatter", "Op op, ");
        equalBlocks("Joins sources of one length in the root's destination.", "gather", "int root, ");
        equalBlocks("Joins sources of one length in every destination.", "allGather", "");
        equalBlocks("Gives each member an equal block of the root's source.", "scatter", "int root, ");
        equalBlocks("Copies block j of member i's source to block i of member j's destination.", "allToAll", "");
    }

    private void equalBlocks(String what, String name, String first) {
        String all = "ArrayArguments.blocks(team(), count)";
        Operand source = new Operand(
                "source", "sourceOffset", name.matches("gather|allGather") ? "count" : all, name.equals("scatter"));
        Operand destination = new Operand(
                "destination",
                "destinationOffset",
                name.matches("scatter|reduceScatter") ? "count" : all,
                name.equals("gather"));
        for (String async : List.of("", "Async")) {
            String waits = async.isEmpty() ? " Collective; waits." : " Collective; never waits.";
            String head = (async.isEmpty() ? "void" : REQUEST) + " " + name + async + "(" + first + "%s, %s";
            String call =
                    name + async + "(" + first.replace("Op op", "$REDUCTION").replace("int ", "") + "%s, %s)";
            twoArrays(
                    what + waits,
                    head + ")",
                    call,
                    Operand.whole("source", source.rootOnly),
                    Operand.whole("destination", destination.rootOnly));
            twoArrays(
                    what + " A block has {@code count} elements." + waits,
                    head + ", int count)",
                    call,
                    source,
                    destination);
        }
    }

    /** Writes a call that reads one array and writes another. The head and the call have a %s for each. */
    private void twoArrays(String what, String head, String call, Operand read, Operand written) {
        String signature = head.formatted(read.parameter(), written.parameter());
        String result = head.startsWith("void") ? "" : "return ";
        String start = (read.rootOnly || written.rootOnly ? "boolean isRoot = team().rank() == root;\n" : "") + result;
        eachNumber(what, signature, start + "team()." + call.formatted(read.segment(), written.segment()));
        String onBytes = call.replace("$REDUCTION", "BooleanArrays.logical(op)")
                .formatted("BooleanArrays.toBytes(" + read.booleans() + ")", "bytes");
        method(what, signature.replace("$T", "boolean"), start + copyingBack(head, written.booleans(), onBytes));
    }

    private void countedBlocks() {
        String blocks = "ArrayArguments.counted(team(), $TYPE, %s)";
        String roots = "ArrayArguments.rootsBlocks(team(), root, $TYPE, counts, count)";
        String own = "ArrayArguments.ownCount(team(), counts)";
        counted(
                "Exchanges blocks that follow each other, with so many elements for and from each member.",
                "allToAll(%s, int[] sourceCounts, %s, int[] destinationCounts)",
                "%s, " + blocks.formatted("sourceCounts") + ", %s, " + blocks.formatted("destinationCounts"),
                "",
                "");
        counted(
                "Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all.",
                "gather(int root, %s, int count, %s, int @Nullable [] counts)",
                "root, %s, %s, " + roots,
                "count",
                "");
        counted(
                "Joins the first elements of each member, as many as its count says, in every destination.",
                "allGather(%s, %s, int[] counts)",
                "%s, %s, " + blocks.formatted("counts"),
                own,
                "");
        counted(
                "Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all.",
                "scatter(int root, %s, int @Nullable [] counts, %s, int count)",
                "root, %s, " + roots + ", %s",
                "",
                "count");
        counted(
                "Combines sources of one block a member, and gives each its block, which is as long as its count says.",
                "reduceScatter(Op op, %s, int[] counts, %s)",
                "$REDUCTION, %s, " + blocks.formatted("counts") + ", %s",
                "",
                own);
    }

    /**
     * Writes a call on blocks that follow each other from the start of their arrays. The head and the arguments have a %s for each array.
     *
     * @param sourceCount the length of the member's own block, or empty if the source has all blocks; likewise the destination's
     */
    private void counted(String what, String head, String arguments, String sourceCount, String destinationCount) {
        String name = head.substring(0, head.indexOf('('));
        Operand source = Operand.whole("source", name.equals("scatter"));
        Operand destination = Operand.whole("destination", name.equals("gather"));
        String start = source.rootOnly || destination.rootOnly ? "boolean isRoot = team().rank() == root;\n" : "";
        String parameters = head.substring(name.length());
        String onSegments = "(" + arguments.formatted(source.first(sourceCount), destination.first(destinationCount)) + ")";
        String onBytes = parameters
                .replaceAll("(int( @Nullable \\[]|\\[])?|Op) ", "")
                .replace("(op,", "(BooleanArrays.logical(op),")
                .formatted("BooleanArrays.toBytes(" + source.booleans() + ")", "bytes");
        for (String async : List.of("", "Async")) {
            String text = what + (async.isEmpty() ? " Collective; waits." : " Collective; never waits.");
            String result = async.isEmpty() ? "void" : REQUEST;
            String signature = result + " " + name + async + parameters.formatted(source.parameter(), destination.parameter());
            eachNumber(text, signature, returning(result, start + "team()." + name + async + onSegments));
            method(
                    text,
                    signature.replace("$T", "boolean"),
                    returning(result, start + copyingBack(signature, destination.booleans(), name + async + onBytes)));
        }
    }

    private void unevenBlocks() {
        ranged(
                "Joins %s of each member in rank order at the root; the others get an empty array. Collective; waits.",
                "$T[]", "gather", "int root, ", "UnevenBlocks.gather(team(), root, $DATA, $T[].class).joined()");
        ranged(
                "Joins %s of each member in rank order, for all. Collective; waits.",
                "$T[]", "allGather", "", "UnevenBlocks.allGather(team(), $DATA, $T[].class).joined()");
        each(
                "Gives each member its part of the root's; the others' parts are ignored. Collective; waits.",
                "$T[] scatter(int root, $T @Nullable [][] parts)",
                "return UnevenBlocks.scatter(team(), root, parts, $T[].class)");
        each(
                "Sends part j to member j, and gives what each member sent here. Collective; waits.",
                "$T[][] allToAll($T[][] parts)",
                "return UnevenBlocks.allToAll(team(), parts, $T[].class)");
    }

    private void unevenBlocksAsync() {
        ranged(
                "Starts to join %s of each member at the root. Collective; never waits.",
                "Request<$T[]>",
                "gatherAsync",
                "int root, ",
                "UnevenBlocks.gatherAsync(team(), root, $DATA, $T[].class)");
        ranged(
                "Starts to join %s of each member, for all. Collective; never waits.",
                "Request<$T[]>", "allGatherAsync", "", "UnevenBlocks.allGatherAsync(team(), $DATA, $T[].class)");
        each(
                "Starts to give each member its part of the root's. Collective; never waits.",
                "Request<$T[]> scatterAsync(int root, $T @Nullable [][] parts)",
                "return UnevenBlocks.scatterAsync(team(), root, parts, $T[].class)");
        each(
                "Starts to send part j to member j. Collective; never waits.",
                "Request<$T[][]> allToAllAsync($T[][] parts)",
                "return UnevenBlocks.allToAllAsync(team(), parts, $T[].class)");
    }

    private void ranged(String what, String result, String name, String first, String body) {
        ranged(what, result, name, first, "", body);
    }

    /** Writes a call on a whole array and on a range of one. */
    private void ranged(String what, String result, String name, String first, String last, String body) {
        String head = result + " " + name + "(" + first + "$T[] data";
        String statements = returning(result, body);
        each(what.formatted("an array"), head + last + ")", statements.replace("$DATA", "MemorySegment.ofArray(data)"));
        each(
                what.formatted("a range"),
                head + ", int offset, int count" + last + ")",
                statements.replace("$DATA", "ArrayArguments.range(MemorySegment.ofArray(data), $TYPE, offset, count)"));
    }

    private static String returning(String result, String body) {
        int last = body.lastIndexOf('\n') + 1;
        return result.equals("void") ? body : body.substring(0, last) + "return " + body.substring(last);
    }

    private void each(String what, String signature, String body) {
        eachNumber(what, signature, body);
        method(what, signature.replace("$T", "boolean"), onBytes(signature));
    }

    private void eachNumber(String what, String signature, String body) {
        for (String type : TYPES) {
            boolean unsigned = type.equals("char");
            method(
                    what,
                    signature.replace("$T", type),
                    body.replace(
                                    "$REDUCTION",
                                    "team().predefined(" + (unsigned ? "ArrayArguments.unsigned(op)" : "op")
                                            + ", $TYPE)")
                            .replace("$TYPE", "DataType." + (unsigned ? "SHORT" : type.toUpperCase(Locale.ROOT)))
                            .replace("$T", type));
        }
    }

    /** The body of a call on booleans, which makes the call of the same name on bytes. */
    private static String onBytes(String signature) {
        int open = signature.indexOf('(');
        String result = signature.substring(0, signature.lastIndexOf(' ', open));
        String name = signature.substring(result.length() + 1, open);
        String parameters = signature.substring(open + 1, signature.length() - 1);
        String range = parameters.contains("int count") ? "data, offset, count" : "data, 0, data.length";
        boolean returnsArray = result.contains("$T");
        boolean writesData = !returnsArray && !name.startsWith("send");
        List<String> arguments = new ArrayList<>();
        for (String parameter :
                parameters.replace(", int offset, int count", "").split(", ")) {
            String argument = parameter.substring(parameter.lastIndexOf(' ') + 1);
            String elements = argument.equals("data") ? range : argument;
            if (writesData && argument.equals("data")) {
                arguments.add("bytes");
            } else if (parameter.contains("@Nullable")) {
                arguments.add("BooleanArrays.rootsBytes(team().rank() == root, parts)");
            } else if (parameter.startsWith("$T")) {
                arguments.add("BooleanArrays.toBytes(" + elements + ")");
            } else {
                arguments.add(argument.equals("op") ? "BooleanArrays.logical(op)" : argument);
            }
        }
        String call = name + "(" + String.join(", ", arguments) + ")";
        boolean async = name.endsWith("Async");
        if (returnsArray) {
            String of = result.contains("[][]") ? "ofEach" : "of";
            call = async ? call + ".map(BooleanArrays::" + of + ")" : "BooleanArrays." + of + "(" + call + ")";
        } else if (writesData) {
            call = copyingBack(signature, range, call);
        }
        return returning(result, call);
    }

    /** Wraps a call that writes to "bytes", so that they end in a range of booleans. */
    private static String copyingBack(String signature, String range, String call) {
        String way = signature.contains("Async(") ? "fillAsync" : signature.startsWith("void") ? "update" : "fill";
        return "BooleanArrays." + way + "(" + range + ", bytes -> " + call + ")";
    }

    private void method(String what, String signature, String body) {
        out.append(
                "\n    /** %s */\n    public final %s {\n%s    }\n".formatted(what, signature, (body + ";").indent(8)));
    }
}

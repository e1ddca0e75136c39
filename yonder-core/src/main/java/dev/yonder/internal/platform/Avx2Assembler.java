package dev.yonder.internal.platform;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;

/**
 * Writes the machine code of {@link VectorLoops}. Each loop is a C function of the left operand and an offset in it, the same
 * for the right operand and the result, and a length in bytes. The encodings are those of Intel's Software Developer's
 * Manual, volume 2.
 */
final class Avx2Assembler {
    private static final int VECTOR_BYTES = 32;

    /** What a loop does in one turn. Its length is a multiple of this. */
    static final int TURN_BYTES = 4 * VECTOR_BYTES;

    private static final String ENTRY = ""
            + "4801f7" // add rdi, rsi: the left operand
            + "4801ca" // add rdx, rcx: the right operand
            + "4d01c8" // add r8, r9: the result
            + "488b4c2408" // mov rcx, [rsp + 8]: the length
            + "31c0" // xor eax, eax
            + "48be"; // mov rsi, the constant that follows
    private static final String SPREAD_CONSTANT = ""
            + "c4e1f96ede" // vmovq xmm3, rsi
            + "c4e27d59db"; // vpbroadcastq ymm3, xmm3
    // A displacement of one byte follows each of these three.
    private static final String LOAD_LEFT = "c5fe6f4407"; // vmovdqu ymm0, [rdi + rax]
    private static final String LOAD_RIGHT = "c5fe6f4c02"; // vmovdqu ymm1, [rdx + rax]
    private static final String STORE = "c4c17e7f4400"; // vmovdqu [r8 + rax], ymm0

    private static final String REPEAT = ""
            + "4883e880" // sub rax, -128
            + "4839c8" // cmp rax, rcx
            + "0f82"; // jb, by the distance that follows
    private static final String EXIT = ""
            + "c5f877" // vzeroupper
            + "c3"; // ret
    private static final int TRAP = 0xCC;
    private static final int LINE_BYTES = 64;

    // The vector registers. The result takes the place of the left operand.
    private static final int LEFT = 0;
    private static final int RIGHT = 1;
    private static final int MASK = 2;
    private static final int CONSTANT = 3;
    private static final int SPARE = 4;

    // An opcode's high byte is its map: 1 for 0F, 2 for 0F38 and 3 for 0F3A.
    private static final int NONE = 0;
    private static final int AND = 0x1DB;
    private static final int OR = 0x1EB;
    private static final int XOR = 0x1EF;
    private static final int GREATER_LONGS = 0x237;
    private static final int BLEND = 0x34C;
    private static final int ADD_FLOATS = 0x158;
    private static final int MULTIPLY_FLOATS = 0x159;
    private static final int MIN_FLOATS = 0x15D;
    private static final int MAX_FLOATS = 0x15F;
    private static final int COMPARE_FLOATS = 0x1C2;
    private static final int UNORDERED = 3;

    private static final List<Op> ARITHMETIC = List.of(Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX);
    private static final List<Op> EXTREMES = List.of(Op.MIN, Op.MAX, Op.UNSIGNED_MIN, Op.UNSIGNED_MAX);

    private final ByteArrayOutputStream code = new ByteArrayOutputStream();

    byte[] code() {
        return code.toByteArray();
    }

    /** Appends the loop of an operator on numbers of a type, and gives its offset; or -1 if AVX2 has no such instructions. */
    int addLoop(Op op, DataType type) {
        boolean floating = type == DataType.FLOAT || type == DataType.DOUBLE;
        boolean comparesLongs = type == DataType.LONG && EXTREMES.contains(op);
        if (floating ? !ARITHMETIC.contains(op) : !comparesLongs && integerOpcode(op, type) == NONE) {
            return -1;
        }
        while (code.size() % LINE_BYTES != 0) {
            code.write(TRAP);
        }
        int entry = code.size();
        write(ENTRY);
        write(HexFormat.of().toHexDigits(Long.reverseBytes(constant(type))));
        write(SPREAD_CONSTANT);
        int loop = code.size();
        for (int displacement = 0; displacement < TURN_BYTES; displacement += VECTOR_BYTES) {
            access(LOAD_LEFT, displacement);
            access(LOAD_RIGHT, displacement);
            if (floating) {
                combineFloats(op, type == DataType.DOUBLE);
            } else if (comparesLongs) {
                chooseLongs(op);
            } else {
                instruction(integerOpcode(op, type), LEFT, LEFT, RIGHT);
            }
            access(STORE, displacement);
        }
        write(REPEAT);
        write(HexFormat.of().toHexDigits(Integer.reverseBytes(loop - (code.size() + Integer.BYTES))));
        write(EXIT);
        return entry;
    }

    /** The canonical NaN, or the sign of a long. */
    private static long constant(DataType type) {
        if (type == DataType.FLOAT) {
            return Float.floatToRawIntBits(Float.NaN) * 0x1_0000_0001L;
        }
        return type == DataType.DOUBLE ? Double.doubleToRawLongBits(Double.NaN) : Long.MIN_VALUE;
    }

    /** The one instruction that applies an operator to bytes, shorts, ints or longs, if there is one. */
    private static int integerOpcode(Op op, DataType type) {
        int[] byWidth = switch (op) {
            case SUM -> new int[] {0x1FC, 0x1FD, 0x1FE, 0x1D4}; // vpadd
            case PRODUCT -> new int[] {NONE, 0x1D5, 0x240, NONE}; // vpmull
            case MIN -> new int[] {0x238, 0x1EA, 0x239, NONE}; // vpmins
            case MAX -> new int[] {0x23C, 0x1EE, 0x23D, NONE}; // vpmaxs
            case UNSIGNED_MIN -> new int[] {0x1DA, 0x23A, 0x23B, NONE}; // vpminu
            case UNSIGNED_MAX -> new int[] {0x1DE, 0x23E, 0x23F, NONE}; // vpmaxu
            case AND -> new int[] {AND, AND, AND, AND};
            case OR -> new int[] {OR, OR, OR, OR};
            case XOR -> new int[] {XOR, XOR, XOR, XOR};
            default -> new int[] {NONE, NONE, NONE, NONE};
        };
        return byWidth[Integer.numberOfTrailingZeros(type.bytes())];
    }

    /** AVX2 only compares signed longs. With their signs flipped, unsigned ones compare the same way. */
    private void chooseLongs(Op op) {
        if (op == Op.MIN || op == Op.MAX) {
            instruction(GREATER_LONGS, MASK, LEFT, RIGHT);
        } else {
            instruction(XOR, MASK, LEFT, CONSTANT);
            instruction(XOR, SPARE, RIGHT, CONSTANT);
            instruction(GREATER_LONGS, MASK, MASK, SPARE);
        }
        if (op == Op.MIN || op == Op.UNSIGNED_MIN) {
            blend(LEFT, RIGHT);
        } else {
            blend(RIGHT, LEFT);
        }
    }

    /** Gives Java's results, with the canonical NaN. */
    private void combineFloats(Op op, boolean wide) {
        if (op == Op.SUM || op == Op.PRODUCT) {
            instruction(op == Op.SUM ? ADD_FLOATS : MULTIPLY_FLOATS, wide, LEFT, LEFT, RIGHT);
            markNaNs(wide, LEFT);
        } else {
            markNaNs(wide, RIGHT);
            // Of two zeros the CPU takes the second. So both orders are tried, and their signs combined.
            int opcode = op == Op.MIN ? MIN_FLOATS : MAX_FLOATS;
            instruction(opcode, wide, SPARE, RIGHT, LEFT);
            instruction(opcode, wide, LEFT, LEFT, RIGHT);
            instruction(op == Op.MIN ? OR : AND, LEFT, LEFT, SPARE);
        }
        blend(LEFT, CONSTANT);
    }

    /** Sets the mask where the left register or another has a NaN. */
    private void markNaNs(boolean wide, int other) {
        instruction(COMPARE_FLOATS, wide, MASK, LEFT, other);
        code.write(UNORDERED);
    }

    private void blend(int whereClear, int whereSet) {
        instruction(BLEND, LEFT, whereClear, whereSet);
        code.write(MASK << 4);
    }

    private void instruction(int opcode, int result, int first, int second) {
        instruction(opcode, true, result, first, second);
    }

    /** A three-byte VEX instruction on 256-bit registers. All but those on floats have the prefix 66. */
    private void instruction(int opcode, boolean has66, int result, int first, int second) {
        code.write(0xC4);
        code.write(0xE0 | opcode >> 8);
        code.write((~first & 0xF) << 3 | 0b100 | (has66 ? 1 : 0));
        code.write(opcode);
        code.write(0xC0 | result << 3 | second);
    }

    private void access(String hex, int displacement) {
        write(hex);
        code.write(displacement);
    }

    private void write(String hex) {
        code.writeBytes(HexFormat.of().parseHex(hex));
    }
}

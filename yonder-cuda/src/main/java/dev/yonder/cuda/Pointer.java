package dev.yonder.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * What the driver knows of an address.
 *
 * @param context 0 for memory that belongs to none, as that of a memory pool
 * @param start where its allocation begins
 * @param bytes the size of its allocation
 */
record Pointer(long context, boolean onDevice, boolean managed, int device, long start, long bytes) {
    private static final int[] ATTRIBUTES = {
        Constants.CU_POINTER_ATTRIBUTE_CONTEXT,
        Constants.CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        Constants.CU_POINTER_ATTRIBUTE_IS_MANAGED,
        Constants.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        Constants.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        Constants.CU_POINTER_ATTRIBUTE_RANGE_SIZE
    };

    /**
     * Queries an address, which need not be known to the driver. The attributes differ in width, so each is written
     * into its own zeroed 8-byte slot.
     */
    static Pointer at(Library cuda, long address) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answers = arena.allocate(JAVA_LONG, ATTRIBUTES.length);
            MemorySegment places = arena.allocate(JAVA_LONG, ATTRIBUTES.length);
            for (int i = 0; i < ATTRIBUTES.length; i++) {
                places.setAtIndex(JAVA_LONG, i, answers.address() + (long) i * Long.BYTES);
            }
            cuda.call(
                    Function.POINTER_ATTRIBUTES,
                    ATTRIBUTES.length,
                    arena.allocateFrom(JAVA_INT, ATTRIBUTES).address(),
                    places.address(),
                    address);
            return new Pointer(
                    answers.getAtIndex(JAVA_LONG, 0),
                    answers.get(JAVA_INT, Long.BYTES) == Constants.CU_MEMORYTYPE_DEVICE,
                    answers.getAtIndex(JAVA_LONG, 2) != 0,
                    answers.get(JAVA_INT, 3L * Long.BYTES),
                    answers.getAtIndex(JAVA_LONG, 4),
                    answers.getAtIndex(JAVA_LONG, 5));
        }
    }
}

package dev.yonder.ofi;

import java.util.ArrayDeque;

/** A peer in the address vector, and the operations for it that the provider had no room for. */
final class Destination {
    final long address;
    final ArrayDeque<Operation> backlog = new ArrayDeque<>();

    /** The number of operations to this peer that are posted and have not completed. */
    int posted;

    boolean disconnected;

    /** After a disconnect, the time from which operations that have not completed count as cancelled. */
    long givenUpNanos;

    Destination(long address) {
        this.address = address;
    }
}

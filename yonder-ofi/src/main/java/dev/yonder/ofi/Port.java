package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_AV_TABLE;
import static dev.yonder.ofi.Constants.FI_CQ_FORMAT_MSG;
import static dev.yonder.ofi.Constants.FI_ENABLE;
import static dev.yonder.ofi.Constants.FI_GETWAIT;
import static dev.yonder.ofi.Constants.FI_OPT_EFA_EMULATED_READ;
import static dev.yonder.ofi.Constants.FI_OPT_EFA_EMULATED_WRITE;
import static dev.yonder.ofi.Constants.FI_OPT_ENDPOINT;
import static dev.yonder.ofi.Constants.FI_RECV;
import static dev.yonder.ofi.Constants.FI_SEND;
import static dev.yonder.ofi.Constants.FI_WAIT_FD;
import static dev.yonder.ofi.Constants.FI_WAIT_NONE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.error.YonderException;
import dev.yonder.internal.transport.fabric.Worker;
import dev.yonder.ofi.Native.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** One lane's objects of libfabric: a fabric, a domain, an address vector, two queues and the endpoint. */
final class Port implements AutoCloseable {
    private static final int MOST_ADDRESS_BYTES = 512;

    final Libfabric library;
    final Offer offer;
    final Arena arena = Arena.ofShared();
    final long domain;
    final long queue;
    final long endpoint;
    final int eventDescriptor;

    /**
     * The clean-up actions, run in reverse order of creation, so that memory is freed only after the provider has
     * closed.
     */
    private final ArrayDeque<Runnable> closers = new ArrayDeque<>();

    private final ArrayDeque<Runnable> beforeDomainCloses = new ArrayDeque<>();
    private final long out = structure();
    private final long fabric;
    private final long addresses;

    /** Takes ownership of the offer, even if this throws. */
    Port(Libfabric library, Offer offer, int expectedPeers) {
        this.library = library;
        this.offer = offer;
        closers.push(arena::close);
        closers.push(() -> library.free(offer));
        try {
            long info = offer.info();
            // The hints set FI_DELIVERY_COMPLETE only to select providers that support it. Clear it as the default,
            // since only writes need it.
            Field.TX_OP_FLAGS.set(Field.INFO_TX_ATTR.get(info), 0);
            fabric = made(library.openFabric.call(Field.INFO_FABRIC_ATTR.get(info), out, 0), "a fabric");
            domain = made(
                    Function.of(fabric, Field.FABRIC_OPS, Field.FABRIC_DOMAIN).call(fabric, info, out), "a domain");
            closers.push(() -> beforeDomainCloses.forEach(Runnable::run));
            long attributes = structure();
            Field.AV_TYPE.set(attributes, FI_AV_TABLE);
            Field.AV_COUNT.set(attributes, expectedPeers);
            addresses = made(inDomain(Field.DOMAIN_AV_OPEN, attributes), "an address vector");
            // Nothing reads these events. Without the queue, efa aborts the process when a packet of its own fails.
            long events = made(
                    Function.of(fabric, Field.FABRIC_OPS, Field.FABRIC_EQ_OPEN).call(fabric, structure(), out),
                    "an event queue");
            boolean hasDescriptor = (int) openQueue(FI_WAIT_FD) == 0;
            queue = made(hasDescriptor ? 0 : openQueue(FI_WAIT_NONE), "a completion queue");
            endpoint =
                    made(Precautions.keepingFaultHandlers(() -> inDomain(Field.DOMAIN_ENDPOINT, info)), "an endpoint");
            library.check(bind(endpoint, events, 0), "bind an event queue");
            library.check(bind(endpoint, addresses, 0), "bind an address vector");
            library.check(bind(endpoint, queue, FI_SEND | FI_RECV), "bind a completion queue");
            library.check(
                    Precautions.keepingFaultHandlers(() -> control(endpoint, FI_ENABLE, 0)), "enable an endpoint");
            eventDescriptor = hasDescriptor && control(queue, FI_GETWAIT, out) == 0
                    ? Native.MEMORY.getInt(out)
                    : Worker.NO_DESCRIPTOR;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Allocates zeroed memory that fits any structure, and lives until the port closes. */
    long structure() {
        return arena.allocate(Field.STRUCTURE_BYTES, Long.BYTES).address();
    }

    private long inDomain(Field slot, long attributes) {
        return Function.of(domain, Field.DOMAIN_OPS, slot).call(domain, attributes, out);
    }

    private long openQueue(long waitObject) {
        long attributes = structure();
        Field.CQ_SIZE.set(attributes, offer.sendSlots() + offer.receiveSlots());
        Field.CQ_FORMAT.set(attributes, FI_CQ_FORMAT_MSG);
        Field.CQ_WAIT_OBJ.set(attributes, waitObject);
        return inDomain(Field.DOMAIN_CQ_OPEN, attributes);
    }

    private long made(long result, String what) {
        library.check(result, "open " + what + " on " + offer.provider() + " (" + offer.domain() + ")");
        long object = Native.MEMORY.getLong(out);
        closers.push(() -> close(object));
        return object;
    }

    static int bind(long object, long other, long flags) {
        return (int) Function.of(object, Field.FID_OPS, Field.FID_BIND).call(object, other, flags);
    }

    static int control(long object, long command, long argument) {
        return (int) Function.of(object, Field.FID_OPS, Field.FID_CONTROL).call(object, command, argument);
    }

    static void close(long object) {
        Function.of(object, Field.FID_OPS, Field.FID_CLOSE).call(object, 0, 0);
    }

    byte[] address() {
        MemorySegment name = arena.allocate(MOST_ADDRESS_BYTES, Long.BYTES);
        Native.MEMORY.putLong(out, MOST_ADDRESS_BYTES);
        library.check(
                Function.of(endpoint, Field.EP_CM, Field.CM_GETNAME).call(endpoint, name.address(), out),
                "give its address");
        return name.asSlice(0, Native.MEMORY.getLong(out)).toArray(JAVA_BYTE);
    }

    /** Inserts a peer's address into the address vector, and returns its {@code fi_addr_t}. */
    long insert(byte[] address) {
        try (Arena scratch = Arena.ofConfined()) {
            // The call takes no length, so pad with zeros in case the provider reads more than the peer sent.
            MemorySegment name = scratch.allocate(address.length + MOST_ADDRESS_BYTES, Long.BYTES)
                    .copyFrom(MemorySegment.ofArray(address));
            int count = (int)
                    Function.of(addresses, Field.AV_OPS, Field.AV_INSERT).call(addresses, name.address(), 1, out, 0, 0);
            library.check(count, "take its address");
            if (count != 1) {
                throw new YonderException("libfabric's provider " + offer.provider() + " refuses its address");
            }
            return Native.MEMORY.getLong(out);
        }
    }

    /** Gives 0 if the next event will make the descriptor readable. */
    int tryWait() {
        Native.MEMORY.putLong(out, queue);
        return (int) Function.of(fabric, Field.FABRIC_OPS, Field.FABRIC_TRYWAIT).call(fabric, out, 1);
    }

    /** Whether the device reads and writes a peer's memory by itself. Only the newer EFAs do. */
    boolean hasRdma() {
        if (offer.isOn(Adapters.EFA)) {
            return isOff(FI_OPT_EFA_EMULATED_READ) && isOff(FI_OPT_EFA_EMULATED_WRITE);
        }
        return offer.isOn(Adapters.SLINGSHOT) || offer.provider().equals("verbs;ofi_rxm");
    }

    private boolean isOff(long option) {
        long length = out + Long.BYTES;
        Native.MEMORY.putLong(out, 0);
        Native.MEMORY.putLong(length, 1);
        int result = (int) Function.of(endpoint, Field.EP_OPS, Field.EP_GETOPT)
                .callWith(endpoint, FI_OPT_ENDPOINT, option, out, length);
        return result == 0 && Native.MEMORY.getLong(out) == 0;
    }

    /** Runs an action when the endpoint has closed, and the domain is still open. */
    void afterEndpoint(Runnable action) {
        beforeDomainCloses.add(action);
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}

package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_ENABLE;
import static dev.yonder.ofi.Constants.FI_MR_ENDPOINT;
import static dev.yonder.ofi.Constants.FI_MR_VIRT_ADDR;
import static dev.yonder.ofi.Constants.FI_READ;
import static dev.yonder.ofi.Constants.FI_RECV;
import static dev.yonder.ofi.Constants.FI_REMOTE_READ;
import static dev.yonder.ofi.Constants.FI_REMOTE_WRITE;
import static dev.yonder.ofi.Constants.FI_SEND;
import static dev.yonder.ofi.Constants.FI_WRITE;

import dev.yonder.error.YonderException;
import dev.yonder.ofi.Native.Function;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A port's registered memory, in whichever modes its provider asks for. A handle is the address of a {@code fid_mr}. */
final class Regions {
    private static final long ACCESS = FI_SEND | FI_RECV | FI_READ | FI_WRITE | FI_REMOTE_READ | FI_REMOTE_WRITE;

    private final Port port;
    private final long out;
    private final Map<Long, Long> starts = new HashMap<>();

    /**
     * Where the application chooses keys, they are random, since a key is all that protects the memory from other
     * hosts.
     */
    private final SecureRandom keys = new SecureRandom();

    Regions(Port port) {
        this.port = port;
        this.out = port.structure();
        port.afterEndpoint(this::closeAll);
    }

    long register(long address, long bytes) {
        long key = keys.nextLong() >>> (Long.SIZE + 1 - Byte.SIZE * Math.max(1, port.offer.keyBytes()));
        String purpose = "register " + bytes + " bytes (see ulimit -l)";
        port.library.check(
                Function.of(port.domain, Field.DOMAIN_MR, Field.MR_REG)
                        .callWith(port.domain, address, bytes, ACCESS, 0, key, 0, out, 0),
                purpose);
        long region = Native.MEMORY.getLong(out);
        if (port.offer.needs(FI_MR_ENDPOINT)) {
            try {
                port.library.check(Port.bind(region, port.endpoint, 0), purpose);
                port.library.check(Port.control(region, FI_ENABLE, 0), purpose);
            } catch (YonderException e) {
                Port.close(region);
                throw e;
            }
        }
        starts.put(region, address);
        return region;
    }

    void deregister(long region) {
        if (starts.remove(region) != null) {
            Port.close(region);
        }
    }

    /** Returns the region's local descriptor. Providers that need none ignore it. */
    static long descriptor(long region) {
        return Field.MR_MEM_DESC.get(region);
    }

    static byte[] packKey(long region) {
        return ByteBuffer.allocate(Long.BYTES).putLong(Field.MR_KEY.get(region)).array();
    }

    static long unpackKey(byte[] packed) {
        if (packed.length != Long.BYTES) {
            throw new YonderException("its key has " + packed.length + " bytes");
        }
        return ByteBuffer.wrap(packed).getLong();
    }

    long remoteAddress(long region, long address) {
        return port.offer.needs(FI_MR_VIRT_ADDR) ? address : address - starts.getOrDefault(region, address);
    }

    /**
     * Closes the regions if they are bound to the endpoint, which cannot close before them. Unbound regions close
     * after the endpoint, since operations may use them until then.
     */
    void beforeEndpointCloses() {
        if (port.offer.needs(FI_MR_ENDPOINT)) {
            closeAll();
        }
    }

    private void closeAll() {
        List.copyOf(starts.keySet()).forEach(this::deregister);
    }
}

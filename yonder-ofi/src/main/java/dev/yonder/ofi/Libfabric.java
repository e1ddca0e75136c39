package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_CONTEXT;
import static dev.yonder.ofi.Constants.FI_CONTEXT2;
import static dev.yonder.ofi.Constants.FI_DELIVERY_COMPLETE;
import static dev.yonder.ofi.Constants.FI_ENODATA;
import static dev.yonder.ofi.Constants.FI_EP_RDM;
import static dev.yonder.ofi.Constants.FI_MR_ALLOCATED;
import static dev.yonder.ofi.Constants.FI_MR_ENDPOINT;
import static dev.yonder.ofi.Constants.FI_MR_LOCAL;
import static dev.yonder.ofi.Constants.FI_MR_PROV_KEY;
import static dev.yonder.ofi.Constants.FI_MR_VIRT_ADDR;
import static dev.yonder.ofi.Constants.FI_MSG;
import static dev.yonder.ofi.Constants.FI_PROGRESS_MANUAL;
import static dev.yonder.ofi.Constants.FI_RMA;
import static dev.yonder.ofi.Constants.FI_RM_ENABLED;
import static dev.yonder.ofi.Constants.FI_THREAD_DOMAIN;

import dev.yonder.error.YonderException;
import dev.yonder.ofi.Native.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;

/** The few functions that libfabric exports. All others are reached through the objects that these make. */
final class Libfabric {
    private static final int OLDEST = 1 << 16 | 15;

    /** The newest interface whose headers the layouts are checked against. Later libraries still serve it. */
    private static final int NEWEST = 1 << 16 | 22;

    final String version;
    final Function openFabric;

    private final int interfaceVersion;
    private final Function getInfo;
    private final Function copyInfo;
    private final Function freeInfo;
    private final Function errorText;

    private Libfabric(SymbolLookup library) {
        int own = (int) new Function(library.findOrThrow("fi_version")).callWith();
        version = (own >>> 16) + "." + (own & 0xffff);
        if (own < OLDEST) {
            throw new YonderException("libfabric is version " + version + ", but must be 1.15 or later");
        }
        interfaceVersion = Math.min(own, NEWEST);
        openFabric = new Function(library.findOrThrow("fi_fabric"));
        getInfo = new Function(library.findOrThrow("fi_getinfo"));
        copyInfo = new Function(library.findOrThrow("fi_dupinfo"));
        freeInfo = new Function(library.findOrThrow("fi_freeinfo"));
        errorText = new Function(library.findOrThrow("fi_strerror"));
    }

    static Libfabric load(String nameOrPath) {
        SymbolLookup library;
        try {
            library = Precautions.keepingFaultHandlers(() -> Native.load(nameOrPath));
        } catch (IllegalArgumentException e) {
            throw new YonderException(
                    "cannot load " + nameOrPath
                            + "; install libfabric (Debian's libfabric1), or set yonder.ofi.library to the file libfabric.so.1",
                    e);
        }
        if (library.find("fi_getinfo").isEmpty()) {
            throw new YonderException(nameOrPath + " is not libfabric; see yonder.ofi.library");
        }
        return new Libfabric(library);
    }

    /**
     * Lists the endpoints that can do what Yonder needs, best first. The caller {@linkplain #free frees} each.
     *
     * @param provider empty for all
     */
    List<Offer> offers(String provider) {
        long hints = copyInfo.callWith(0);
        if (hints == 0) {
            throw new YonderException("libfabric has no memory left");
        }
        long fabric = Field.INFO_FABRIC_ATTR.get(hints);
        try (Arena arena = Arena.ofConfined()) {
            describeNeeds(hints);
            Field.FABRIC_PROV_NAME.set(
                    fabric,
                    provider.isEmpty() ? 0 : arena.allocateFrom(provider).address());
            long out = arena.allocate(Long.BYTES, Long.BYTES).address();
            int result =
                    Precautions.keepingFaultHandlers(() -> (int) getInfo.call(interfaceVersion, 0, 0, 0, hints, out));
            if (result != -FI_ENODATA) {
                check(result, "list its providers");
            }
            return split(result == 0 ? Native.MEMORY.getLong(out) : 0);
        } finally {
            // The arena owns the name, so fi_freeinfo must not free it.
            Field.FABRIC_PROV_NAME.set(fabric, 0);
            freeInfo.callWith(hints);
        }
    }

    /**
     * Fills in the hints. No ordering is requested, since records are numbered and each write waits for delivery. The
     * mode bits list the requirements of a provider that Yonder can meet.
     */
    private static void describeNeeds(long hints) {
        Field.INFO_CAPS.set(hints, FI_MSG | FI_RMA);
        Field.INFO_MODE.set(hints, FI_CONTEXT | FI_CONTEXT2);
        Field.EP_TYPE.set(Field.INFO_EP_ATTR.get(hints), FI_EP_RDM);
        Field.TX_OP_FLAGS.set(Field.INFO_TX_ATTR.get(hints), FI_DELIVERY_COMPLETE);
        long domain = Field.INFO_DOMAIN_ATTR.get(hints);
        Field.DOMAIN_THREADING.set(domain, FI_THREAD_DOMAIN);
        Field.DOMAIN_DATA_PROGRESS.set(domain, FI_PROGRESS_MANUAL);
        Field.DOMAIN_RESOURCE_MGMT.set(domain, FI_RM_ENABLED);
        Field.DOMAIN_MR_MODE.set(
                domain, FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT);
    }

    /** Unlinks the {@code fi_info} list, so that each entry can be freed separately. */
    private static List<Offer> split(long first) {
        List<Offer> offers = new ArrayList<>();
        for (long info = first; info != 0; ) {
            offers.add(Offer.read(info));
            long next = Field.INFO_NEXT.get(info);
            Field.INFO_NEXT.set(info, 0);
            info = next;
        }
        return offers;
    }

    void free(Offer offer) {
        freeInfo.callWith(offer.info());
    }

    String describe(long error) {
        return Native.text(errorText.callWith(-error));
    }

    /** Throws if a call that returns an int has failed. */
    void check(long result, String purpose) {
        int status = (int) result;
        if (status < 0) {
            throw new YonderException("libfabric " + version + " cannot " + purpose + ": " + describe(status));
        }
    }
}

package dev.yonder.ofi;

import dev.yonder.internal.transport.fabric.Testbeds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Has a C compiler work out every offset, size and constant that the Java side assumes. */
@Tag("cluster")
class HeadersTest {
    @ParameterizedTest
    @EnumSource(names = {"DEBIAN", "CONDA_FORGE_1"})
    void layoutsAndConstantsAreThoseOfTheHeaders(Installation libfabric, @TempDir Path folder)
            throws IOException, IllegalAccessException {
        List<String> headers = new ArrayList<>(List.of("signal.h", "sys/uio.h"));
        for (String name : List.of("fabric", "fi_cm", "fi_domain", "fi_endpoint", "fi_errno", "fi_ext", "fi_rma")) {
            headers.add("rdma/" + name + ".h");
        }
        Map<String, Long> assumed = assumptions();
        if (libfabric == Installation.DEBIAN) {
            // An EFA's provider of that age refuses these options, and so counts as emulating.
            assumed.keySet().removeIf(name -> name.startsWith("FI_OPT_EFA_"));
        }
        Testbeds.assertHeadersAgree(libfabric.prefix, headers, assumed, folder);
    }

    private static Map<String, Long> assumptions() throws IllegalAccessException {
        Map<String, Long> assumed = new LinkedHashMap<>();
        for (Field field : Field.values()) {
            String type = "struct " + field.structure;
            assumed.put("offsetof(" + type + ", " + field.member + ")", (long) field.offset);
            assumed.put("sizeof(((" + type + " *) 0)->" + field.member + ")", (long) field.bytes);
            assumed.put("sizeof(" + type + ") <= " + Field.STRUCTURE_BYTES, 1L);
        }
        for (var constant : Constants.class.getDeclaredFields()) {
            assumed.put(constant.getName(), constant.getLong(null));
        }
        for (String object : List.of("fabric", "domain", "av", "cq", "ep", "mr")) {
            assumed.put("offsetof(struct fid_" + object + ", fid)", 0L);
        }
        assumed.put("sizeof(struct fi_context2)", (long) Operations.CONTEXT_BYTES);
        assumed.put("sizeof(struct fi_cq_msg_entry)", (long) Completions.ENTRY_BYTES);
        assumed.put("sizeof(fi_addr_t)", (long) Long.BYTES);
        assumed.put("sizeof(struct sigaction) <= " + Field.STRUCTURE_BYTES, 1L);
        List<String> faults = List.of("SIGILL", "SIGBUS", "SIGFPE", "SIGSEGV");
        faults.forEach(name -> assumed.put(name, (long) Precautions.FAULTS.get(faults.indexOf(name))));
        return assumed;
    }
}

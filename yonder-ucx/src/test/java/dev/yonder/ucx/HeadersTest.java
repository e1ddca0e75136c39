package dev.yonder.ucx;

import dev.yonder.internal.transport.fabric.EventPoller;
import dev.yonder.internal.transport.fabric.Testbeds;
import dev.yonder.internal.transport.fabric.Worker;
import java.io.IOException;
import java.nio.file.Path;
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
    @EnumSource
    void layoutsAndConstantsAreThoseOfTheHeaders(Installation ucx, @TempDir Path folder)
            throws IOException, IllegalAccessException {
        Testbeds.assertHeadersAgree(
                ucx.prefix, List.of("poll.h", "sys/eventfd.h", "time.h", "ucp/api/ucp.h"), assumptions(), folder);
    }

    private static Map<String, Long> assumptions() throws IllegalAccessException {
        Map<String, Long> assumed = new LinkedHashMap<>();
        for (Field field : Field.values()) {
            assumed.put("offsetof(" + field.structure + ", " + field.member + ")", (long) field.offset);
            assumed.put("sizeof(((" + field.structure + " *) 0)->" + field.member + ")", (long) field.bytes);
            assumed.put("sizeof(" + field.structure + ") <= " + Field.STRUCTURE_BYTES, 1L);
        }
        for (var constant : Constants.class.getDeclaredFields()) {
            assumed.put(constant.getName(), constant.getLong(null));
        }
        assumed.put("UCS_OK", Worker.DONE);
        assumed.put("UCS_INPROGRESS", Worker.UNDER_WAY);
        assumed.put("sizeof(ucs_status_t)", (long) Byte.BYTES);
        assumed.put("sizeof(ucp_worker_progress(0))", (long) Integer.BYTES);
        assumed.put("UCP_API_MAJOR", (long) Ucp.MAJOR);
        assumed.put("UCP_API_MINOR >= " + Ucp.MINOR, 1L);
        assumed.put("EFD_CLOEXEC", (long) EventPoller.EFD_CLOEXEC);
        assumed.put("EFD_NONBLOCK", (long) EventPoller.EFD_NONBLOCK);
        assumed.put("POLLIN", (long) EventPoller.POLLIN);
        assumed.put("sizeof(struct pollfd)", (long) EventPoller.WATCH_BYTES);
        assumed.put("offsetof(struct pollfd, events)", (long) EventPoller.WANTED_OFFSET);
        assumed.put("offsetof(struct pollfd, revents)", (long) EventPoller.FOUND_OFFSET);
        assumed.put("offsetof(struct timespec, tv_nsec)", (long) Long.BYTES);
        return assumed;
    }
}

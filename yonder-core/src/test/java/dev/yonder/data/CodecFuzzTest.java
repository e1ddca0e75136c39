package dev.yonder.data;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.yonder.data.CodecTest.Everything;
import dev.yonder.error.CodecException;
import java.util.Arrays;

/** Damaged bytes either are a value that can be written again, or are refused with the codec's own exception. */
class CodecFuzzTest {
    private static final Codec<Everything> CODEC = Codec.of(Everything.class);
    private static final byte[] SOUND = CODEC.encode(CodecTest.everything());

    /** The input is laid over a sound message, so that the search starts deep inside the format. */
    @FuzzTest(maxDuration = "3s")
    void anyDamageIsRefusedOrRead(byte[] damage) {
        byte[] bytes = Arrays.copyOf(SOUND, Math.max(SOUND.length, Long.BYTES + damage.length));
        for (int i = 0; i < damage.length; i++) {
            bytes[Long.BYTES + i] ^= damage[i];
        }
        Everything value;
        try {
            value = CODEC.decode(bytes);
        } catch (CodecException e) {
            assertThat(e).hasNoCause().hasMessageStartingWith("the bytes are damaged");
            return;
        }
        byte[] again = CODEC.encode(value);
        assertThat(again.length).isLessThanOrEqualTo(bytes.length);
        assertThat(CODEC.encode(CODEC.decode(again))).isEqualTo(again);
    }
}

package dev.yonder.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpareBuffersTest {
    private final List<Loan> allocated = new ArrayList<>();
    private final SpareBuffers buffers = new SpareBuffers(bytes -> {
        allocated.add(Loan.allocateNative(bytes));
        return allocated.getLast();
    });

    private long unfreed() {
        return allocated.stream().filter(Loan::holds).count();
    }

    @Test
    void changingSizesSoonAllocateNoMore() {
        for (int round = 0; round < 100; round++) {
            for (long bytes : new long[] {20_000 + round, 3_000_000 - round, 200_000}) {
                Loan loan = buffers.lend(bytes);
                assertThat(loan.bytes()).isEqualTo(bytes);
                loan.recall();
            }
        }
        assertThat(allocated).hasSizeLessThan(10);
        assertThat(unfreed()).isEqualTo(3);
        buffers.close();
    }

    @Test
    void aBufferIsLentAgainOnlyOnceADeviceHasLetGo() {
        Loan first = buffers.lend(4096);
        first.pin();
        first.recall();
        first.recall();
        Loan second = buffers.lend(4096);
        assertThat(second.address()).isNotEqualTo(first.address());
        first.unpin();
        Loan third = buffers.lend(4096);
        Loan fourth = buffers.lend(4096);
        assertThat(third.address()).isEqualTo(first.address()).isNotEqualTo(fourth.address());
        buffers.close();
        List.of(second, third, fourth).forEach(Loan::recall);
        assertThat(unfreed()).isZero();
    }

    @Test
    void smallCallsDoNotKeepALargeBuffer() {
        buffers.lend(1 << 22).recall();
        for (int tenth = 0; tenth < 12; tenth++) {
            buffers.lend(1 << 15).recall();
            buffers.inspect();
        }
        assertThat(allocated).extracting(Loan::holds).containsExactly(false, true);
        buffers.close();
    }
}

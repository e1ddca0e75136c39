package dev.yonder.cuda;

import dev.yonder.contract.Medium;
import dev.yonder.cuda.Driver.GpuProgram;
import java.util.stream.Stream;

/** A driver and a medium of the contract suite. */
record Bed(Driver driver, Medium medium) {
    static Stream<Bed> all() {
        return Driver.all().stream()
                .flatMap(driver -> Stream.of(Medium.values()).map(medium -> new Bed(driver, medium)));
    }

    void run(int ranks, GpuProgram program) {
        driver.run(ranks, driver.options(medium.options()), program);
    }
}

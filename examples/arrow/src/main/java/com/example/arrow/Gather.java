package com.example.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import dev.yonder.Job;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Each rank makes batches of sales, and rank 0 receives them and sums them by city. */
public final class Gather {
    private static final int BATCHES = 4;
    private static final int ROWS = 1_000_000;
    private static final int TAG = 0;
    private static final String[] CITIES = {"Lima", "Oslo", "Wellington"};

    private Gather() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            try (BufferAllocator allocator = new RootAllocator();
                    VectorSchemaRoot sales = VectorSchemaRoot.of(
                            new VarCharVector("city", allocator), new BigIntVector("amount", allocator))) {
                if (job.rank() == 0) {
                    sum(job, sales, allocator);
                } else {
                    for (int batch = 0; batch < BATCHES; batch++) {
                        fill(sales, job.rank() + batch);
                        Batches.send(job, 0, TAG, sales);
                    }
                }
            }
        });
    }

    /** Every tenth amount is missing. */
    private static void fill(VectorSchemaRoot sales, long amount) {
        VarCharVector cities = (VarCharVector) sales.getVector("city");
        BigIntVector amounts = (BigIntVector) sales.getVector("amount");
        sales.allocateNew();
        for (int row = 0; row < ROWS; row++) {
            cities.setSafe(row, CITIES[row % CITIES.length].getBytes(UTF_8));
            if (row % 10 != 0) {
                amounts.setSafe(row, amount);
            }
        }
        sales.setRowCount(ROWS);
    }

    private static void sum(Job job, VectorSchemaRoot sales, BufferAllocator allocator) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        VarCharVector cities = (VarCharVector) sales.getVector("city");
        BigIntVector amounts = (BigIntVector) sales.getVector("amount");
        Map<String, Long> sums = new TreeMap<>();
        long arrowBytes = 0;
        long heapBytes = 0;
        for (int batch = 0; batch < BATCHES; batch++) {
            for (int rank = 1; rank < job.size(); rank++) {
                long before = threads.getTotalThreadAllocatedBytes();
                Batches.receive(job, rank, TAG, sales, allocator);
                heapBytes = threads.getTotalThreadAllocatedBytes() - before;
                arrowBytes = sales.getFieldVectors().stream()
                        .mapToLong(FieldVector::getBufferSize)
                        .sum();
                for (int row = 0; row < sales.getRowCount(); row++) {
                    if (!amounts.isNull(row)) {
                        sums.merge(new String(cities.get(row), UTF_8), amounts.get(row), Long::sum);
                    }
                }
            }
        }
        sums.forEach((city, sum) -> System.out.println(city + " " + sum));
        System.out.println("the last batch had " + (arrowBytes >> 10) + " KiB, and receiving it took "
                + (heapBytes >> 10) + " KiB of heap");
    }
}

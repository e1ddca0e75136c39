// Times a ping-pong and an all-reduce of doubles, given as an array and as a segment of that array.
//
//     ./yonder run -n 2 benchmarks/values/ArrayForms.java

import dev.yonder.Job;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Locale;

final class ArrayForms {
    static final int ROUNDS = 11;

    void main() {
        Job.run(job -> {
            int other = 1 - job.rank();
            for (int length : new int[] {1, 8192}) {
                double[] array = new double[length];
                MemorySegment segment = MemorySegment.ofArray(array);
                Runnable arrayPing = () -> job.send(other, 0, array);
                Runnable segmentPing = () -> job.send(other, 0, segment);
                compare(
                        job,
                        "ping-pong",
                        length,
                        inTurn(job, arrayPing, () -> job.receive(other, 0, array)),
                        inTurn(job, segmentPing, () -> job.receive(other, 0, segment)));
                compare(
                        job,
                        "all-reduce",
                        length,
                        () -> job.allReduce(Op.SUM, array),
                        () -> job.allReduce(Op.SUM, DataType.DOUBLE, segment, segment));
            }
        });
    }

    Runnable inTurn(Job job, Runnable send, Runnable receive) {
        Runnable first = job.rank() == 0 ? send : receive;
        Runnable second = job.rank() == 0 ? receive : send;
        return () -> {
            first.run();
            second.run();
        };
    }

    void compare(Job job, String name, int length, Runnable... forms) {
        int calls = length == 1 ? 30_000 : 1000;
        long[][] nanos = new long[forms.length][ROUNDS];
        for (int round = -2 * ROUNDS; round < ROUNDS; round++) {
            for (int form = 0; form < forms.length; form++) {
                long start = System.nanoTime();
                for (int call = 0; call < calls; call++) {
                    forms[form].run();
                }
                nanos[form][Math.max(0, round)] = (System.nanoTime() - start) / calls;
            }
        }
        Arrays.stream(nanos).forEach(Arrays::sort);
        if (job.rank() == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%s of %d: array %d ns, segment %d ns%n",
                    name,
                    length,
                    nanos[0][ROUNDS / 2],
                    nanos[1][ROUNDS / 2]);
        }
    }
}

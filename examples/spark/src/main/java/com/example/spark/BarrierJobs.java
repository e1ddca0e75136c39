package com.example.spark;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.api.java.JavaRDD;
import scala.Function1;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag$;

/** Makes a Yonder job of the tasks of a barrier stage. A task's partition is its rank. */
public final class BarrierJobs {
    /** What a task does with its partition. */
    public interface RankTask<T, R> extends Serializable {
        R run(Job job, List<T> partition);
    }

    /** Spark has barrier stages only in its Scala API. */
    private interface Stage<T, R> extends Function1<Iterator<T>, Iterator<R>>, Serializable {}

    private BarrierJobs() {}

    /** Gives an RDD with each rank's result. Each attempt of the stage makes a new job. */
    public static <T, R> JavaRDD<R> map(JavaRDD<T> data, RankTask<T, R> task) {
        // The secret reaches the tasks in their closure, and so is as private as Spark's own RPC.
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        Stage<T, R> stage = partition -> {
            List<T> own = CollectionConverters.asJava(partition.toVector());
            try (Job job = join(BarrierTaskContext.get(), secret)) {
                return CollectionConverters.asScala(List.of(task.run(job, own)).iterator());
            }
        };
        return data.rdd()
                .barrier()
                .mapPartitions(stage, false, ClassTag$.MODULE$.<R>apply(Object.class))
                .toJavaRDD();
    }

    private static Job join(BarrierTaskContext task, byte[] secret) {
        String[] addresses = task.allGather(task.partitionId() == 0 ? freeAddress(task) : "");
        return Job.join(JobOptions.defaults()
                .with("yonder.rendezvous.address", addresses[0])
                .with("yonder.rendezvous.rank", Integer.toString(task.partitionId()))
                .with("yonder.rendezvous.size", Integer.toString(addresses.length))
                .with("yonder.rendezvous.secret", HexFormat.of().formatHex(secret)));
    }

    private static String freeAddress(BarrierTaskContext task) {
        String host = task.getTaskInfos()[0].address().replaceFirst(":[0-9]+$", "");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(host))) {
            return host + ":" + free.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

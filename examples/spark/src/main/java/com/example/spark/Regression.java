package com.example.spark;

import dev.yonder.Job;
import dev.yonder.data.Op;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Fits a line to an RDD by gradient descent. All steps run in one barrier stage, whose tasks sum their gradients with an
 * all-reduce, where plain Spark would go back to the driver for each step.
 */
public final class Regression {
    private static final int POINTS = 10_000;
    private static final int STEPS = 1_000;
    private static final double STEP_LENGTH = 0.5;

    private record Point(double x, double y) implements Serializable {}

    private record Fit(int rank, long process, double slope, double intercept) implements Serializable {}

    private Regression() {}

    /** The argument is the number of tasks, which must all run at once. */
    public static void main(String[] arguments) {
        int tasks = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 2;
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("regression"))) {
            JavaRDD<Point> points = spark.parallelize(
                            IntStream.range(0, POINTS).boxed().toList(), tasks)
                    .map(Regression::measure);
            for (Fit fit : BarrierJobs.map(points, Regression::descend).collect()) {
                System.out.printf(
                        Locale.ROOT,
                        "rank %d in process %d: y = %.3f x + %.3f%n",
                        fit.rank(),
                        fit.process(),
                        fit.slope(),
                        fit.intercept());
            }
        }
    }

    /** Points on y = 3x + 2, each a little above or below it. */
    private static Point measure(int index) {
        double x = (double) index / POINTS;
        return new Point(x, 3 * x + 2 + (index % 2 == 0 ? 0.1 : -0.1));
    }

    private static Fit descend(Job job, List<Point> points) {
        double slope = 0;
        double intercept = 0;
        for (int step = 0; step < STEPS; step++) {
            double[] gradient = new double[2];
            for (Point point : points) {
                double error = slope * point.x() + intercept - point.y();
                gradient[0] += error * point.x();
                gradient[1] += error;
            }
            job.allReduce(Op.SUM, gradient);
            slope -= STEP_LENGTH * gradient[0] / POINTS;
            intercept -= STEP_LENGTH * gradient[1] / POINTS;
        }
        return new Fit(job.rank(), ProcessHandle.current().pid(), slope, intercept);
    }
}

// Diffusion on a square plate whose edge stays cold. Each rank computes its interior while its faces travel.
//
//     ./yonder run -n 4 examples/Heat.java 512 300 heat.png
//
// With "--checkpoint FOLDER" first, it saves the plate now and then, and goes on from there when it is run again,
// on any number of ranks.

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Codec;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.CheckpointException;
import dev.yonder.grid.Block;
import dev.yonder.grid.Box;
import dev.yonder.grid.Halo;
import dev.yonder.grid.Lattice;
import dev.yonder.io.Checkpoint;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import javax.imageio.ImageIO;

final class Heat {
    static final double COLD = 20;
    static final double HOT = 100;

    /** The diffusivity times the time step, over the squared spacing. Above 0.25 the scheme is unstable. */
    static final double RATE = 0.2;

    static final int MAX_PIXELS = 512;
    static final int STEPS_BETWEEN_SAVES = 1000;

    /** Where the plate is hot at the start. */
    static final String[] STAMP = {
        "                 ",
        "                 ",
        "                 ",
        "  #   # ### ###  ",
        "   # #  # # # #  ",
        "    #   # # # #  ",
        "    #   # # # #  ",
        "    #   ### # #  ",
        "                 ",
        "  ##   ###  ###  ",
        "  # #  #    # #  ",
        "  # #  ##   ##   ",
        "  # #  #    # #  ",
        "  ##   ###  # #  ",
        "                 ",
        "                 ",
        "                 ",
    };

    void main(String[] words) {
        boolean saves = words.length >= 2 && words[0].equals("--checkpoint");
        Optional<Path> folder = saves ? Optional.of(Path.of(words[1])) : Optional.empty();
        String[] arguments = Arrays.copyOfRange(words, saves ? 2 : 0, words.length);
        Job.run(job -> {
            if (arguments.length < 2
                    || arguments.length > 3
                    || !(arguments[0] + " " + arguments[1]).matches("[1-9]\\d{0,8} \\d{1,9}")) {
                job.abort(
                        2,
                        "usage: Heat.java [--checkpoint FOLDER] SIZE STEPS [PNG], with whole numbers and a SIZE of at least 1");
            }
            int size = Integer.parseInt(arguments[0]);
            int steps = Integer.parseInt(arguments[1]);
            Block block = divide(job, size);
            double[] plate = stamp(block, size);
            try {
                int done = folder.isPresent() ? resume(job, folder.get(), block, plate, steps) : 0;
                plate = diffuse(job, block, plate, done, steps, folder);
            } catch (CheckpointException e) {
                job.abort(2, e.getMessage());
            }
            long checksum = job.allReduceLong(Op.SUM, checksum(block, plate, size));
            if (job.rank() == 0) {
                System.out.printf("checksum = %016x%n", checksum);
            }
            if (arguments.length == 3) {
                draw(job, block, plate, size, Path.of(arguments[2]));
            }
        });
    }

    Block divide(Job job, int size) {
        try {
            Block block = Block.of(job, Lattice.of(size, size), 1);
            if (block.stored().sites()
                    > Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 20)) {
                job.abort(
                        2,
                        "a rank's heap cannot hold two arrays of "
                                + block.stored().sites() + " doubles");
            }
            return block;
        } catch (IllegalArgumentException e) {
            job.abort(2, e.getMessage());
            throw e;
        }
    }

    /** Fills the plate from the folder's checkpoint if it has one, and gives the number of steps that are done. */
    int resume(Job job, Path folder, Block block, double[] plate, int steps) {
        Optional<Checkpoint> saved = Checkpoint.open(job, folder);
        if (saved.isEmpty()) {
            return 0;
        }
        saved.get().restore("plate", block, plate);
        int done = saved.get().value("steps", Codec.of(int.class));
        if (done > steps) {
            job.abort(2, folder + " holds the plate after " + done + " steps, which is more than " + steps);
        }
        if (job.rank() == 0) {
            IO.println("resuming after step " + done);
        }
        return done;
    }

    double[] diffuse(Job job, Block block, double[] now, int done, int steps, Optional<Path> folder) {
        double[] next = now.clone();
        try (Halo halo = Halo.open(block, DataType.DOUBLE)) {
            long computing = 0;
            long start = System.nanoTime();
            for (int step = done; step < steps; step++) {
                halo.start(now);
                computing += relax(block, block.interior(), now, next);
                halo.finish();
                for (Box box : block.rim()) {
                    computing += relax(block, box, now, next);
                }
                double[] old = now;
                now = next;
                next = old;
                showProgress(job, step + 1, steps);
                if (folder.isPresent() && ((step + 1) % STEPS_BETWEEN_SAVES == 0 || step + 1 == steps)) {
                    Checkpoint.of(job)
                            .value("steps", step + 1, Codec.of(int.class))
                            .field("plate", block, now)
                            .save(folder.get());
                }
            }
            long nanos = Math.max(1, System.nanoTime() - start);
            double share = job.allReduceDouble(Op.SUM, 1 - (double) computing / nanos) / job.size();
            if (job.rank() == 0 && steps > done) {
                System.out.printf(
                        Locale.ROOT,
                        "%d steps on a grid of %s in %.2f s, %.1f%% of it in communication%n",
                        steps - done,
                        block.grid(),
                        nanos / 1e9,
                        100 * share);
            }
        }
        return now;
    }

    /** Advances a box by one step, and gives the nanoseconds that it took. */
    long relax(Block block, Box box, double[] now, double[] next) {
        long start = System.nanoTime();
        for (int y = box.from(1); y < box.to(1); y++) {
            relaxRow(now, next, block.index(box.from(0), y), box.size(0), block.stride(1));
        }
        return System.nanoTime() - start;
    }

    void relaxRow(double[] now, double[] next, int first, int length, int row) {
        for (int i = first; i < first + length; i++) {
            next[i] = now[i] + RATE * (now[i - 1] + now[i + 1] + now[i - row] + now[i + row] - 4 * now[i]);
        }
    }

    double[] stamp(Block block, int size) {
        double[] plate = new double[block.length()];
        Arrays.fill(plate, COLD);
        Box owned = block.owned();
        for (int y = owned.from(1); y < owned.to(1); y++) {
            String line = STAMP[scale(y, size, STAMP.length)];
            for (int x = owned.from(0); x < owned.to(0); x++) {
                plate[block.index(x, y)] = line.charAt(scale(x, size, line.length())) == '#' ? HOT : COLD;
            }
        }
        return plate;
    }

    /** A sum of integers, unlike one of doubles, does not depend on how its terms are grouped. */
    long checksum(Block block, double[] plate, int size) {
        long sum = 0;
        Box owned = block.owned();
        for (int y = owned.from(1); y < owned.to(1); y++) {
            for (int x = owned.from(0); x < owned.to(0); x++) {
                long bits = Double.doubleToLongBits(plate[block.index(x, y)]);
                long mixed = (bits + (long) y * size + x) * 0x9e3779b97f4a7c15L;
                sum += mixed ^ (mixed >>> 29);
            }
        }
        return sum;
    }

    /** A rank's output is a pipe, so the launcher says whether that leads to a terminal. */
    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null when there is no terminal.
    final boolean onTerminal = System.getenv("YONDER_TERMINAL") != null || System.console() != null;

    void showProgress(Job job, long done, int steps) {
        int percent = (int) (100 * done / steps);
        if (onTerminal && job.rank() == 0 && percent != 100 * (done - 1) / steps) {
            String bar = "#".repeat(percent / 2) + ".".repeat(50 - percent / 2);
            IO.print("\r[" + bar + "] " + percent + (done == steps ? "%\n" : "%"));
            System.out.flush();
        }
    }

    /** Each pixel shows one site. Its owner puts it into rank 0's window. */
    void draw(Job job, Block block, double[] plate, int size, Path file) {
        int pixels = Math.min(size, MAX_PIXELS);
        Box owned = block.owned();
        int left = firstPixel(owned.from(0), size, pixels);
        byte[] row = new byte[firstPixel(owned.to(0), size, pixels) - left];
        try (Window picture = Window.allocate(job, job.rank() == 0 ? (long) pixels * pixels : 0)) {
            for (int y = firstPixel(owned.from(1), size, pixels); y < firstPixel(owned.to(1), size, pixels); y++) {
                for (int x = 0; x < row.length; x++) {
                    double value = plate[block.index(scale(left + x, pixels, size), scale(y, pixels, size))];
                    row[x] = (byte) Math.round(255 * (value - COLD) / (HOT - COLD));
                }
                picture.put(0, (long) y * pixels + left, row);
            }
            picture.fence();
            if (job.rank() == 0) {
                BufferedImage image = new BufferedImage(pixels, pixels, BufferedImage.TYPE_BYTE_INDEXED, glow());
                image.getRaster()
                        .setDataElements(0, 0, pixels, pixels, picture.local().toArray(ValueLayout.JAVA_BYTE));
                try (OutputStream out = Files.newOutputStream(file)) {
                    ImageIO.write(image, "png", out);
                } catch (IOException e) {
                    job.abort(2, "cannot write the picture: " + e);
                }
            }
        }
    }

    /** From night blue through red and yellow to white. */
    IndexColorModel glow() {
        byte[][] colours = new byte[3][256];
        for (int level = 0; level < 256; level++) {
            colours[0][level] = (byte) Math.clamp(12 + level * 5 / 2, 0, 255);
            colours[1][level] = (byte) Math.clamp((level - 70) * 3 / 2, 10, 255);
            colours[2][level] = (byte) Math.clamp(Math.max(90 - Math.abs(level - 40), (level - 185) * 3), 20, 255);
        }
        return new IndexColorModel(8, 256, colours[0], colours[1], colours[2]);
    }

    int firstPixel(int site, int size, int pixels) {
        return (int) Math.ceilDiv((long) site * pixels, size);
    }

    int scale(int position, int from, int to) {
        return (int) ((long) position * to / from);
    }
}

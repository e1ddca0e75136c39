package dev.yonder.internal.memory.gpu;

import dev.yonder.error.YonderException;
import dev.yonder.internal.settings.Settings;
import java.util.Optional;
import java.util.ServiceLoader;

/** The service through which a module supplies GPUs. */
public interface GpuDriver {
    /** The driver on the path, if there is one. */
    static Optional<GpuDriver> find() {
        return ServiceLoader.load(GpuDriver.class, GpuDriver.class.getClassLoader())
                .findFirst();
    }

    static GpuDriver require() {
        return find().orElseThrow(() -> new YonderException("GPU buffers need yonder-cuda on the class path"));
    }

    /** The number of GPUs, which is 0 if the driver's library is not installed. */
    int count(Settings settings);

    /** Opens the context that the libraries of a process share on one GPU. */
    GpuContext open(Settings settings, int index);

    /** Uses the calling thread's current context, which stays its maker's. */
    GpuContext current(Settings settings);
}

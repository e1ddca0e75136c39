package dev.yonder.cuda;

import dev.yonder.error.YonderException;
import dev.yonder.internal.memory.gpu.GpuContext;
import dev.yonder.internal.memory.gpu.GpuDriver;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Optional;

/** Supplies the GPUs of the installed CUDA driver. */
public final class CudaDriver implements GpuDriver {
    /** For the service loader. */
    public CudaDriver() {}

    @Override
    public int count(Settings settings) {
        Optional<Library> found = Library.load(settings.text(Setting.CUDA_LIBRARY));
        if (found.isEmpty()) {
            return 0;
        }
        Library cuda = found.get();
        int status = cuda.attempt(Function.INIT, 0);
        if (status == Constants.CUDA_ERROR_NO_DEVICE || status == Constants.CUDA_ERROR_STUB_LIBRARY) {
            return 0;
        }
        cuda.check(Function.INIT, status);
        return cuda.intResult(Function.DEVICE_COUNT);
    }

    @Override
    public GpuContext open(Settings settings, int index) {
        Library cuda = initialised(settings);
        int count = cuda.intResult(Function.DEVICE_COUNT);
        if (index < 0 || index >= count) {
            throw new IndexOutOfBoundsException("there is no GPU " + index + "; this process sees " + count);
        }
        return new CudaContext(cuda, cuda.intResult(Function.DEVICE, index), CudaContext.PRIMARY);
    }

    @Override
    public GpuContext current(Settings settings) {
        Library cuda = initialised(settings);
        long context = cuda.result(Function.CURRENT_CONTEXT);
        if (context == 0) {
            throw new IllegalStateException("this thread has no current CUDA context");
        }
        return new CudaContext(cuda, cuda.intResult(Function.CURRENT_DEVICE), context);
    }

    private static Library initialised(Settings settings) {
        Library cuda = Library.load(settings.text(Setting.CUDA_LIBRARY))
                .orElseThrow(() ->
                        new YonderException("cannot load the CUDA driver, " + settings.describe(Setting.CUDA_LIBRARY)));
        cuda.call(Function.INIT, 0);
        return cuda;
    }
}

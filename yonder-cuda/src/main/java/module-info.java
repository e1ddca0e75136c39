/** GPU buffers on the CUDA driver. It has no API: yonder-core finds it as a service. */
module dev.yonder.cuda {
    requires dev.yonder;
    requires static org.jspecify;

    provides dev.yonder.internal.memory.gpu.GpuDriver with
            dev.yonder.cuda.CudaDriver;
}

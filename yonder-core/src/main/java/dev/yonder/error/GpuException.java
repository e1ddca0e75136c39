package dev.yonder.error;

/** The GPU's driver refused a call. */
public final class GpuException extends YonderException {
    private static final long serialVersionUID = 1;

    /** The driver's function. */
    private final String call;

    /** The driver's name for the error. */
    private final String error;

    /**
     * Makes the exception.
     *
     * @param call the driver's function
     * @param error the driver's name for the error
     * @param meaning the driver's words for it
     */
    public GpuException(String call, String error, String meaning) {
        super(call + " failed with " + error + ": " + meaning);
        this.call = call;
        this.error = error;
    }

    /** {@return the driver's function, such as {@code cuMemAlloc}} */
    public String call() {
        return call;
    }

    /** {@return the driver's name for the error, such as {@code CUDA_ERROR_OUT_OF_MEMORY}} */
    public String error() {
        return error;
    }
}

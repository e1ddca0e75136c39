package dev.yonder.internal.observe.meter;

import jdk.jfr.FlightRecorder;

/**
 * Tells whether the event classes may be used. Loading one needs the module jdk.jfr, and starts much of Flight
 * Recorder.
 */
final class FlightRecorderProbe {
    private FlightRecorderProbe() {}

    static boolean isInThisRuntime() {
        return ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    }

    /** Only if {@link #isInThisRuntime}. */
    static boolean isInitialized() {
        return FlightRecorder.isInitialized();
    }
}

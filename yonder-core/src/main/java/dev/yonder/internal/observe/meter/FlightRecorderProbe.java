package dev.yonder.internal.observe.meter;

import jdk.jfr.FlightRecorder;

/** Whether events may be touched. Loading an event's class needs the module, and starts much of Flight Recorder. */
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

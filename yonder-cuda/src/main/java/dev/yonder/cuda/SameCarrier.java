package dev.yonder.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Keeps a virtual thread on its carrier for a few calls. The driver's current context belongs to the carrier, and a virtual thread
 * can move whenever it blocks, even on a monitor within the JDK. It cannot while its stack has a native frame, so the calls are
 * made within an upcall.
 */
@SuppressWarnings("restricted")
final class SameCarrier {
    private static final ScopedValue<Runnable> WORK = ScopedValue.newInstance();

    private final MethodHandle throughNativeFrame;

    SameCarrier() {
        try {
            Linker linker = Linker.nativeLinker();
            MethodHandle work =
                    MethodHandles.lookup().findStatic(SameCarrier.class, "work", MethodType.methodType(void.class));
            FunctionDescriptor nothing = FunctionDescriptor.ofVoid();
            throughNativeFrame = linker.downcallHandle(linker.upcallStub(work, nothing, Arena.ofAuto()), nothing);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("SameCarrier has no work", e);
        }
    }

    @SuppressWarnings("UnusedMethod") // The upcall's target.
    private static void work() {
        try {
            WORK.get().run();
        } catch (OutOfMemoryError | StackOverflowError e) {
            // Reading the scoped value has failed, and the caller finds that the task has not run.
        }
    }

    <T> T call(Supplier<T> calls) {
        if (!Thread.currentThread().isVirtual()) {
            return calls.get();
        }
        // FutureTask captures any exception, which matters because one that escapes an upcall ends the process.
        FutureTask<T> task = new FutureTask<>((Callable<T>) calls::get);
        ScopedValue.where(WORK, task).run(this::enter);
        if (task.state() == FutureTask.State.SUCCESS) {
            return task.resultNow();
        }
        if (!task.isDone()) {
            throw new OutOfMemoryError("there was no room to enter the CUDA driver");
        }
        if (task.exceptionNow() instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) task.exceptionNow();
    }

    private void enter() {
        try {
            throughNativeFrame.invokeExact();
        } catch (Throwable e) {
            throw new LinkageError("cannot make an upcall", e);
        }
    }
}

package dev.yonder.testing;

import static org.junit.jupiter.api.Assertions.assertTimeout;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Gives every jqwik property a fixed seed and a time limit, since JUnit's limit covers only JUnit's own engine. */
public final class PropertyDefaults implements AroundPropertyHook {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        if (context.attributes().seed().isEmpty()) {
            context.attributes().setSeed("1");
        }
        Thread runner = Thread.currentThread();
        CompletableFuture<Void> alarm = new CompletableFuture<>();
        var _ = alarm.completeOnTimeout(null, LIMIT.toSeconds(), TimeUnit.SECONDS)
                .thenRun(runner::interrupt);
        try {
            return assertTimeout(LIMIT, property::execute);
        } finally {
            if (!alarm.cancel(false)) {
                Thread.interrupted();
            }
        }
    }
}

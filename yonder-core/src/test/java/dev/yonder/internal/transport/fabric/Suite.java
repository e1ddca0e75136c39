package dev.yonder.internal.transport.fabric;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs tests in a JVM of their own, since a network library needs a network namespace or a guest, and a process holds one version of it.
 * The arguments are the media of the contract suite, separated by commas, and patterns for "Class#method".
 * The property {@code contract.network} names the transport.
 */
public final class Suite implements ExecutionCondition {
    private static final String CONTRACT = "dev.yonder.contract";
    private static final String MEDIA = "suite.media";

    public static void main(String[] arguments) {
        List<String> patterns = List.of(arguments).subList(1, arguments.length);
        String wanted = String.join("|", patterns);
        // Loading only the named classes saves half a minute in the guest.
        String classes = patterns.stream()
                .map(pattern -> pattern.substring(0, pattern.indexOf('#')))
                .collect(Collectors.joining("|", ".*\\.(", ")"));
        List<DiscoverySelector> packages = List.of(
                DiscoverySelectors.selectPackage(CONTRACT),
                DiscoverySelectors.selectPackage(Suite.class.getPackageName()),
                DiscoverySelectors.selectPackage("dev.yonder." + Fabric.NAME));
        PostDiscoveryFilter named =
                test -> FilterResult.includedIf(!(test.getSource().orElse(null) instanceof MethodSource method)
                        || (method.getJavaClass().getSimpleName() + "#" + method.getMethodName()).matches(wanted));
        LauncherDiscoveryRequest request = LauncherDiscoveryRequestBuilder.request()
                .selectors(packages)
                .filters(
                        ClassNameFilter.includeClassNamePatterns(CONTRACT + ".*Test", ".*Checks"),
                        ClassNameFilter.includeClassNamePatterns(classes),
                        named)
                .configurationParameter(MEDIA, arguments[0])
                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true")
                .configurationParameter(
                        "junit.jupiter.execution.timeout.default", System.getProperty("suite.timeout", "60s"))
                .build();
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(request, listener);
        TestExecutionSummary summary = listener.getSummary();
        summary.printFailuresTo(new PrintWriter(System.out, true, StandardCharsets.UTF_8), 12);
        System.out.println(summary.getTestsSucceededCount() + " passed, " + summary.getTotalFailureCount() + " failed");
        System.exit(summary.getTotalFailureCount() == 0 && summary.getTestsSucceededCount() > 0 ? 0 : 1);
    }

    /** Of the contract suite, lets only the runs on the chosen media through. */
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        boolean onMedium =
                context.getParent().flatMap(ExtensionContext::getTestMethod).isPresent()
                        && context.getRequiredTestClass().getPackageName().startsWith(CONTRACT);
        List<String> media =
                List.of(context.getConfigurationParameter(MEDIA).orElse("").split(",", -1));
        return onMedium && !media.contains(context.getDisplayName())
                ? ConditionEvaluationResult.disabled("another medium")
                : ConditionEvaluationResult.enabled(null);
    }
}

package dev.sleet.spring;

import dev.sleet.core.IdException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a failed start in a few lines. It goes before Boot's, which would print a misspelled password's value. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class StartFailureAnalyzer implements FailureAnalyzer {

    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IdException) {
                return new FailureAnalysis(cause.getMessage(), null, cause);
            }
            if (cause instanceof UnboundConfigurationPropertiesException unbound) {
                List<String> names = unbound.getUnboundProperties().stream()
                        .map(property -> property.getName().toString())
                        .filter(name -> name.startsWith("sleet."))
                        .toList();
                if (!names.isEmpty()) {
                    return new FailureAnalysis(
                            "Sleet has no such settings: " + names, "Correct their spelling, or remove them.", cause);
                }
            }
        }
        return null;
    }
}

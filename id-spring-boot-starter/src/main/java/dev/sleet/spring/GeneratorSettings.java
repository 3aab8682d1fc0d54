package dev.sleet.spring;

import dev.sleet.core.IdLayout;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.spring.SleetProperties.Generator;
import dev.sleet.spring.SleetProperties.Generator.CustomLayout;
import dev.sleet.spring.SleetProperties.Generator.Layout;
import dev.sleet.spring.SleetProperties.Generator.WorkerIds;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The properties of one generator, the main one or a named one.
 *
 * @param prefix where they are, such as {@code sleet.generators.tickets}
 */
record GeneratorSettings(String prefix, String namespace, Generator properties) {

    static GeneratorSettings main(SleetProperties all) {
        return of("sleet.generator", "default", all.generator());
    }

    static GeneratorSettings named(String name, SleetProperties all) {
        return of(
                "sleet.generators." + name,
                name,
                Objects.requireNonNull(all.generators().get(name)));
    }

    static List<GeneratorSettings> all(SleetProperties all) {
        return Stream.concat(
                        Stream.of(main(all)), all.generators().keySet().stream().map(name -> named(name, all)))
                .toList();
    }

    private static GeneratorSettings of(String prefix, String defaultNamespace, Generator properties) {
        return new GeneratorSettings(
                prefix, Objects.requireNonNullElse(properties.namespace(), defaultNamespace), properties);
    }

    HybridIdGenerator.Builder builderOn(IdDatabase database) {
        HybridIdGenerator.Builder builder = HybridIdGenerator.builder(database);
        IdLayout layout = Builders.under(prefix + ".custom-layout", this::layout);
        set("namespace", () -> builder.namespace(namespace));
        set("layout", () -> builder.layout(layout));
        builder.rollbackPolicy(Builders.under(prefix, this::rollbackPolicy));
        set("segments-only", () -> builder.segmentsOnly(properties.segmentsOnly()));
        set("must-exceed", () -> builder.mustExceed(properties.mustExceed()));
        set("lease-horizon", () -> builder.leaseHorizon(properties.leaseHorizon()));
        set("renew-every", () -> builder.renewEvery(properties.renewEvery()));
        set("max-clock-skew", () -> builder.maxClockSkew(properties.maxClockSkew()));
        set("max-lead", () -> builder.maxLead(properties.maxLead()));
        set("call-timeout", () -> builder.callTimeout(properties.callTimeout()));
        WorkerIds workers = properties.workerIds();
        if (workers != null) {
            int last = Objects.requireNonNullElse(workers.last(), layout.maxWorkerId());
            set("worker-ids", () -> builder.workerIds(workers.first(), last));
        }
        return builder;
    }

    private void set(String property, Runnable setter) {
        Builders.set(prefix + "." + property, setter);
    }

    private RollbackPolicy rollbackPolicy() {
        return new RollbackPolicy(properties.rollbackPolicy(), properties.smallRollback(), properties.largeRollback());
    }

    private IdLayout layout() {
        Layout name = Objects.requireNonNullElse(properties.layout(), Layout.DEFAULT);
        CustomLayout parts = properties.customLayout();
        Builders.require(
                parts == null || name == Layout.CUSTOM,
                prefix + ".custom-layout has no use unless " + prefix + ".layout=custom. Set that too.");
        return switch (name) {
            case DEFAULT -> IdLayout.DEFAULT;
            case TWITTER -> IdLayout.TWITTER;
            case JS_SAFE -> IdLayout.JS_SAFE;
            case CUSTOM -> {
                if (parts == null || parts.epoch() == null) {
                    throw new SetupException(prefix + ".layout=custom needs " + prefix + ".custom-layout.epoch.");
                }
                yield new IdLayout(
                        parts.epoch(), parts.timeBits(), parts.workerBits(), parts.sequenceBits(), parts.laneWorkers());
            }
        };
    }
}

package dev.sleet.hybrid.lincheck;

import java.util.Arrays;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;

/** Runs named operations of a subject against each other. They share one check, as instrumenting takes seconds. */
final class Races {
    private final Class<?> subject;
    private final ModelCheckingOptions options = History.options();

    Races(Class<?> subject) {
        this.subject = subject;
    }

    /** Each string is a list of method names: those that set the scene, and then those of each thread. */
    Races add(String before, String... threads) {
        List<List<Actor>> parallel = Arrays.stream(threads).map(this::actors).toList();
        options.addCustomScenario(new ExecutionScenario(actors(before), parallel, actors("nextId"), actor("validate")));
        return this;
    }

    void check() {
        options.check(subject);
    }

    private List<Actor> actors(String names) {
        return Arrays.stream(names.split(" ")).map(this::actor).toList();
    }

    private Actor actor(String name) {
        try {
            return new Actor(subject.getMethod(name), List.of());
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(name, e);
        }
    }
}

package dev.sleet.hybrid.lincheck;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;

/** Runs named operations of a subject against each other, under Lincheck's model checker. */
final class Races {

    private Races() {}

    /** Each string is a list of method names: those that set the scene, and then those of each thread. */
    static void check(Class<?> subject, String before, String... threads) {
        List<List<Actor>> parallel = new ArrayList<>();
        for (String thread : threads) {
            parallel.add(actors(subject, thread));
        }
        ExecutionScenario scenario = new ExecutionScenario(
                actors(subject, before),
                parallel,
                actors(subject, "nextId"),
                actors(subject, "validate").get(0));
        History.options().addCustomScenario(scenario).check(subject);
    }

    private static List<Actor> actors(Class<?> subject, String names) {
        return Arrays.stream(names.split(" ")).map(name -> actor(subject, name)).toList();
    }

    private static Actor actor(Class<?> subject, String name) {
        try {
            return new Actor(subject.getMethod(name), List.of());
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(name, e);
        }
    }
}

package dev.sleet.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.util.ClassUtils;

/** The starter refuses a property that it does not know, so no message of any module may recommend one. */
class RecommendedPropertiesTest {
    private static final Class<?> PROPERTIES = ClassUtils.resolveClassName("dev.sleet.spring.SleetProperties", null);
    private static final Pattern STRING = Pattern.compile("(?s)\"\"\".*?\"\"\"|\"(?:[^\"\\\\\\n]|\\\\.)*+\"");

    /** One in single quotes is part of some SQL. */
    private static final Pattern NAME = Pattern.compile("(?<![\\w./'-])sleet(\\.[a-zA-Z][\\w-]*)+");

    @Test
    void everyNameInAMessageIsAPropertyOrIsDefinedElsewhere() throws IOException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> modules = Files.list(Path.of(".."))) {
            for (Path module :
                    modules.filter(RecommendedPropertiesTest::isShipped).toList()) {
                texts.addAll(textsUnder(module.resolve("src/main/java")));
            }
        }

        assertThat(namesIn(texts)).contains("sleet.generator.layout", "sleet.keys.NAME.start");
        assertThat(unknownNamesIn(texts)).isEmpty();
    }

    @Test
    void aWrongNameIsNoticedAlsoWhereTheMessageIsPutTogether() {
        String source = """
                meter("sleet.mode");
                fail("See sleet.mode, and set sleet.layout, sleet.generator.layout or sleet.keys." + key + ".begin.");
                """;

        assertThat(unknownNamesIn(textsIn(source))).containsExactly("sleet.layout", "sleet.keys.NAME.begin");
    }

    /** A name that is a whole string defines something else, such as a meter or a file. */
    private static List<String> unknownNamesIn(List<String> texts) {
        return namesIn(texts).stream()
                .filter(name -> !texts.contains('"' + name + '"') && !isProperty(name))
                .toList();
    }

    private static List<String> namesIn(List<String> texts) {
        return texts.stream()
                .flatMap(text -> NAME.matcher(text).results())
                .map(MatchResult::group)
                .toList();
    }

    private static boolean isProperty(String name) {
        Type type = PROPERTIES;
        for (String part : name.substring("sleet.".length()).split("\\.", -1)) {
            if (type instanceof ParameterizedType map && map.getRawType() == Map.class) {
                type = map.getActualTypeArguments()[1];
            } else if (type instanceof Class<?> group && group.isRecord()) {
                type = Stream.of(group.getRecordComponents())
                        .filter(component -> component.getName().equalsIgnoreCase(part.replace("-", "")))
                        .map(RecordComponent::getGenericType)
                        .findFirst()
                        .orElse(null);
            } else {
                return false;
            }
        }
        return type != null;
    }

    private static boolean isShipped(Path module) {
        return Files.isDirectory(module.resolve("src/main/java"))
                && !module.endsWith("id-bench")
                && !module.endsWith("id-testkit");
    }

    private static List<String> textsUnder(Path directory) throws IOException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                texts.addAll(textsIn(Files.readString(file)));
            }
        }
        return texts;
    }

    /** Returns the string literals. Neighbours are joined, and a variable between two dots becomes NAME. */
    private static List<String> textsIn(String source) {
        String joined =
                source.replaceAll("\"\\s*\\+\\s*\"", "").replaceAll("\\.\"\\s*\\+\\s*\\w+\\s*\\+\\s*\"\\.", ".NAME.");
        return STRING.matcher(joined).results().map(MatchResult::group).toList();
    }
}

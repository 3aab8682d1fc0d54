package dev.sleet.server.internal.status;

import dev.sleet.core.IdEvent;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The advice for each event. It is read from docs/runbook.md, which the build packs into the jar. */
final class Runbook {
    private static final Pattern PARAGRAPH_BREAK = Pattern.compile("\\n\\s*\\n");

    private final Map<IdEvent.Code, Advice> adviceByCode = new EnumMap<>(IdEvent.Code.class);

    /**
     * One section of the runbook, whose paragraphs keep their inline Markdown.
     *
     * @param meaning the first paragraph
     * @param steps the others, which say what to do; a short section says that in its first, and has no others
     */
    record Advice(String meaning, List<String> steps) {}

    Runbook(String markdown) {
        for (IdEvent.Code code : IdEvent.Code.values()) {
            Matcher section = Pattern.compile("(?ms)^### " + code + "\\s*$(.*?)(?=^#|\\z)")
                    .matcher(markdown);
            if (section.find()) {
                List<String> paragraphs = Stream.of(
                                PARAGRAPH_BREAK.split(section.group(1).strip(), -1))
                        .map(paragraph -> paragraph.replaceAll("\\s+", " ").strip())
                        .toList();
                adviceByCode.put(code, new Advice(paragraphs.get(0), paragraphs.subList(1, paragraphs.size())));
            }
        }
    }

    static Runbook packed() {
        return new Runbook(Resources.read("runbook.md"));
    }

    Optional<Advice> adviceFor(IdEvent.Code code) {
        return Optional.ofNullable(adviceByCode.get(code));
    }
}

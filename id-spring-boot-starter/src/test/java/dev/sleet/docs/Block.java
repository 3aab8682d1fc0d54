package dev.sleet.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A fenced block of code in a page.
 *
 * @param place the page and the line
 */
record Block(String place, String code) {

    /** Returns the blocks in one language from the pages at the top of the repository and under docs. */
    static List<Block> inAllPages(String language) throws IOException {
        List<Block> blocks = new ArrayList<>();
        try (Stream<Path> top = Files.list(Path.of(".."));
                Stream<Path> docs = Files.walk(Path.of("../docs"))) {
            for (Path page : Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                blocks.addAll(in(page, language));
            }
        }
        return blocks;
    }

    static List<Block> in(Path page, String language) throws IOException {
        String text = Files.readString(page);
        return Pattern.compile("(?ms)^[ \\t]*```" + language + "[ \\t]*\\R(.*?)^[ \\t]*```")
                .matcher(text)
                .results()
                .map(block -> new Block(
                        page + ":" + (text.substring(0, block.start(1)).lines().count() + 1), block.group(1)))
                .toList();
    }

    @Override
    public String toString() {
        return place;
    }
}

package dev.sleet.docs;

import java.net.URI;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.SimpleJavaFileObject;

/** A block of Java in a page, wrapped in a class. It is either statements or members, and may begin with imports. */
final class Snippet extends SimpleJavaFileObject {
    private static final Pattern IMPORT = Pattern.compile("(?m)^\\s*import [^;]+;");
    private static final String USUAL_IMPORTS = Stream.of(
                    "dev.sleet.core",
                    "dev.sleet.segment",
                    "dev.sleet.hybrid",
                    "dev.sleet.metrics",
                    "dev.sleet.spring",
                    "dev.sleet.admin",
                    "reactor.core.publisher",
                    "org.flywaydb.core",
                    "java.nio.file",
                    "java.time",
                    "java.util",
                    "java.util.concurrent")
            .map(name -> "import " + name + ".*;")
            .collect(Collectors.joining());

    /** Fields, so that a snippet can declare variables with the same names. */
    private static final String VARIABLES = "String jdbcUrl, user, password; IdDatabase db;"
            + " HybridIdGenerator ids; SegmentAllocator segments; javax.sql.DataSource dataSource;";

    final String className;
    final String code;
    private final String place;
    private final boolean statements;

    Snippet(String place, String code, boolean statements) {
        super(URI.create("string:///Snippet.java"), Kind.SOURCE);
        this.className = "Snippet_" + place.replaceAll("\\W", "_");
        this.place = place;
        this.code = code;
        this.statements = statements;
    }

    static Snippet of(Block block) {
        return new Snippet(block.place(), block.code(), true);
    }

    Snippet asMembers() {
        return new Snippet(place, code, false);
    }

    @Override
    public String getName() {
        return place;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        String imports =
                IMPORT.matcher(code).results().map(line -> line.group().strip()).collect(Collectors.joining());
        String body = IMPORT.matcher(code).replaceAll("");
        return USUAL_IMPORTS + imports + "class " + className + " {" + VARIABLES + " static class Body extends "
                + className + " {" + (statements ? "void run() throws Exception {" + body + "\n}" : body) + "\n}}";
    }

    @Override
    public String toString() {
        return place;
    }
}

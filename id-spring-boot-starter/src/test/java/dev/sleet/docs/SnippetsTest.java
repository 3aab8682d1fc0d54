package dev.sleet.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.ReflectionSupport;

class SnippetsTest {
    @TempDir
    Path classes;

    @Test
    void everyJavaBlockInTheReadmeAndTheDocsCompiles() throws IOException {
        List<Snippet> snippets =
                Block.inAllPages("java").stream().map(Snippet::of).toList();
        assertThat(snippets).hasSizeGreaterThan(5);
        assertThat(errorsIn(snippets)).isEmpty();
    }

    @Test
    void aBlockThatCallsAMissingMethodIsReported() throws IOException {
        assertThat(errorsIn(List.of(new Snippet("page.md:3", "ids.previousId();", true))))
                .singleElement()
                .asString()
                .contains("page.md:3", "previousId");
    }

    @Test
    void theRehearsalOfARollbackPasses() throws Exception {
        Snippet rehearsal = Block.in(Path.of("../docs/java-api.md"), "java").stream()
                .map(Snippet::of)
                .filter(snippet -> snippet.code.contains("void idsRiseThroughARollback"))
                .findFirst()
                .orElseThrow();
        assertThat(errorsIn(List.of(rehearsal))).isEmpty();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            Class<?> type = loader.loadClass(rehearsal.className + "$Body");
            Method test = type.getDeclaredMethod("idsRiseThroughARollback");
            ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(type));
        }
    }

    private List<String> errorsIn(List<Snippet> snippets) throws IOException {
        List<Snippet> wrapped = new ArrayList<>();
        for (Snippet snippet : snippets) {
            DiagnosticCollector<JavaFileObject> syntax = new DiagnosticCollector<>();
            javac(List.of(snippet), syntax).parse();
            wrapped.add(syntax.getDiagnostics().isEmpty() ? snippet : snippet.asMembers());
        }
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        javac(wrapped, found).call();
        return found.getDiagnostics().stream()
                .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
                .map(problem -> problem.getSource() + ": " + problem.getMessage(null))
                .toList();
    }

    private JavacTask javac(List<Snippet> snippets, DiagnosticCollector<JavaFileObject> problems) {
        List<String> options = List.of("-proc:none", "-d", classes.toString());
        return (JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, problems, options, null, snippets);
    }
}

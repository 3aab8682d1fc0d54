package dev.sleet.client;

import static dev.sleet.client.LocalServer.TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the recipes that use the server, from the text of their page. */
@Tag("slow")
class RecipesTest {
    private final IdDatabase db = IdDatabase.inMemory();
    private final LocalServer server = new LocalServer(db);

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        server.close();
        db.close();
    }

    @Test
    void theBufferForNode() throws Exception {
        Files.writeString(directory.resolve("sleet.mjs"), codeUnder("A buffer for Node"));
        Path check = Files.copy(Path.of("src/test/resources/check-buffer.mjs"), directory.resolve("check.mjs"));

        Process node = new ProcessBuilder("node", check.toString(), server.address(), TOKEN)
                .redirectErrorStream(true)
                .start();

        assertThat(new String(node.getInputStream().readAllBytes(), UTF_8)).endsWith("passed\n");
        assertThat(node.waitFor()).isZero();
    }

    @Test
    void myBatisPlusOnJava8() throws Exception {
        Java8Program.assumeInstalled();
        String recipe = codeUnder("MyBatis-Plus on Java 8");
        int endOfImports = recipe.indexOf("\n\n");
        String source = """
                package dev.sleet.client.programs;
                %s
                public class Recipe extends Shop {
                    %s
                    public static void main(String[] args) { new Recipe().run(args[0], args[1], args[2]); }
                }""".formatted(recipe.substring(0, endOfImports), recipe.substring(endOfImports));
        // The compiler finds a source on the class path.
        Path sources = Files.createDirectories(directory.resolve("dev/sleet/client/programs"));
        Files.writeString(sources.resolve("Shop.java"), Java8Program.sourceOf("Shop"));

        try (TestDatabase shop = Engine.SQLITE.create()) {
            shop.execute("CREATE TABLE purchase (id BIGINT PRIMARY KEY)");
            long before = server.ids.nextId();
            try (Java8Program program = new Java8Program(
                    directory, "Recipe", source, "mybatis|sqlite", server.address(), TOKEN, shop.url())) {
                program.finish();
            }

            assertThat(shop.queryLong(
                            "SELECT COUNT(*) FROM purchase WHERE id > ? AND id < ?", before, server.ids.nextId()))
                    .isEqualTo(2);
        }
    }

    private static String codeUnder(String heading) throws IOException {
        Matcher block = Pattern.compile("(?ms)^## " + Pattern.quote(heading) + "$.*?^```\\w+\\n(.*?)^```")
                .matcher(Files.readString(Path.of("../docs/recipes.md")));
        assertThat(block.find()).as(heading).isTrue();
        return block.group(1);
    }
}

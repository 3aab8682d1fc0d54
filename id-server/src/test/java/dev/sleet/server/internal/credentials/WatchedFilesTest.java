package dev.sleet.server.internal.credentials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchedFilesTest {
    @TempDir
    Path folder;

    @Test
    void aHalfWrittenFileIsNeverUsed() throws IOException {
        Path file = Files.writeString(folder.resolve("count"), "100");
        WatchedFiles<Integer> watched = watch(file);

        Files.writeString(file, "2");
        assertThat(watched.poll()).isFalse();
        Files.writeString(file, "200");
        assertThat(watched.poll()).isFalse();
        assertThat(watched.value()).isEqualTo(100);

        assertThat(watched.poll()).isTrue();
        assertThat(watched.value()).isEqualTo(200);
        assertThat(watched.poll()).isFalse();
    }

    @Test
    void aDeletedFileIsBrokenUntilItIsBack() throws IOException {
        Path file = Files.writeString(folder.resolve("count"), "100");
        WatchedFiles<Integer> watched = watch(file);

        Files.delete(file);
        watched.poll();
        watched.poll();
        assertThat(watched.isBroken()).isTrue();
        assertThat(watched.value()).isEqualTo(100);

        Files.writeString(file, "100");
        watched.poll();
        watched.poll();
        assertThat(watched.isBroken()).isFalse();
    }

    @Test
    void aHugeFileIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("count"), "0".repeat((1 << 20) + 1));

        assertThatIllegalArgumentException().isThrownBy(() -> watch(file)).withMessageContaining("over 1 MB");
    }

    private static WatchedFiles<Integer> watch(Path file) {
        return new WatchedFiles<>("count", List.of(file), texts -> Integer.valueOf(texts.get(0)));
    }
}

package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.jdbc.dialect.Diagnosis;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The file that holds a database. An open connection goes on writing to one that has been deleted or replaced, and
 * whoever opens the path next would be granted the same values.
 *
 * @param key the file system's identity for the file. It is null on Windows, where an open file cannot be replaced
 */
record DatabaseFile(Path path, @Nullable Object key) {
    static DatabaseFile at(Path path) throws SQLException {
        try {
            return new DatabaseFile(
                    path, Files.readAttributes(path, BasicFileAttributes.class).fileKey());
        } catch (NoSuchFileException e) {
            throw new Diagnosis(Fault.FILE_REPLACED, path + " is gone", e);
        } catch (IOException e) {
            throw new Diagnosis(Fault.FILE, e.toString(), e);
        }
    }

    void checkIsInPlace() throws SQLException {
        if (!Objects.equals(at(path).key(), key)) {
            throw new Diagnosis(Fault.FILE_REPLACED, path + " is another file", null);
        }
    }
}

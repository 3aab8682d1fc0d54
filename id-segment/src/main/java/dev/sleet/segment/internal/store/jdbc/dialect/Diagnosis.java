package dev.sleet.segment.internal.store.jdbc.dialect;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A failure whose kind Sleet has worked out by itself. Its message takes the place of the driver's. */
public final class Diagnosis extends SQLException {
    private static final long serialVersionUID = 1L;

    final Fault fault;

    public Diagnosis(Fault fault, String detail, @Nullable Throwable cause) {
        super(detail, cause);
        this.fault = fault;
    }
}

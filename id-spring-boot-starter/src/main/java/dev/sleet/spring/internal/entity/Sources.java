package dev.sleet.spring.internal.entity;

/** Finds the objects that serve entities: beans under Spring, and settings under plain Hibernate. */
public interface Sources {

    /**
     * Returns the object that serves a source, of the type that its kind calls for.
     *
     * @param user who asks, for the message
     * @throws dev.sleet.core.SetupException if there is none
     */
    Object find(Source source, String user);

    /** Stops the start unless the attribute's source exists. That may be found out later, once it has had time to start. */
    void require(IdAttribute attribute);
}

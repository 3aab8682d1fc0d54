package dev.sleet.core;

/** Receives a generator's alarms, warnings and notices, each once per transition. They are also logged. */
@FunctionalInterface
public interface IdListener {

    /**
     * Handles an event on the thread that noticed it, which may be a caller's or one of Sleet's, so it must not block.
     * An exception from it is logged and goes no further.
     */
    void onEvent(IdEvent event);
}

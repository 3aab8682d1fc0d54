package dev.sleet.core;

/** Receives a generator's alarms, warnings and notices, each once per transition. They are also logged. */
@FunctionalInterface
public interface IdListener {

    /**
     * Handles an event. Events arrive one at a time and in order, on a thread that does nothing else. The thread that
     * noticed the event waits up to 250 ms for this method, so keep it short. It may call the generator or close it, and
     * whatever it throws is logged and goes no further.
     */
    void onEvent(IdEvent event);
}

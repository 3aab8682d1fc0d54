/** A client for Sleet's server. It runs on Java 8, and needs only the JDK. Start at {@link SleetClient}. */
@NullMarked
package dev.sleet.client;

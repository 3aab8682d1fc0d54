/** The demo, which plays clock faults on a real generator and checks every ID. */
@NullMarked
package dev.sleet.cli.demo;

import org.jspecify.annotations.NullMarked;

/** Counts a rank's transfers and waits, and tells Flight Recorder of them. */
@NullMarked
package dev.yonder.internal.observe.meter;

import org.jspecify.annotations.NullMarked;

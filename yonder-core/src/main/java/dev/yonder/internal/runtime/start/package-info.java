/** Runs a program as a rank, in a process or on a thread, and aborts or restarts it after a failure. */
@NullMarked
package dev.yonder.internal.runtime.start;

import org.jspecify.annotations.NullMarked;

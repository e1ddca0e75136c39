/** Distributed deadlock detection, which makes the waits of a proven deadlock throw. */
@NullMarked
package dev.yonder.internal.runtime.deadlock;

import org.jspecify.annotations.NullMarked;

/** What each operator computes on each type, and plain loops that apply it to ranges. */
@NullMarked
package dev.yonder.internal.memory.reduce;

import org.jspecify.annotations.NullMarked;

/** Wiring of the layers into a rank; start-up and leaving. */
@NullMarked
package dev.yonder.internal.runtime;

import org.jspecify.annotations.NullMarked;

/** A rank and its teams: it wires the layers below together, and leaves the job. */
@NullMarked
package dev.yonder.internal.runtime;

import org.jspecify.annotations.NullMarked;

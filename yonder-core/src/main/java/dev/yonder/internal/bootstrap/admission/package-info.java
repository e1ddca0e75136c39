/** The lines on which newcomers apply to a running job, and the place where they wait. */
@NullMarked
package dev.yonder.internal.bootstrap.admission;

import org.jspecify.annotations.NullMarked;

/** The connections over which newcomers apply to a running job, and the queue in which they wait. */
@NullMarked
package dev.yonder.internal.bootstrap.admission;

import org.jspecify.annotations.NullMarked;

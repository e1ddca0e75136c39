/** One-sided communication between the ranks of a job: start with {@link dev.yonder.Job}. */
@NullMarked
package dev.yonder;

import org.jspecify.annotations.NullMarked;

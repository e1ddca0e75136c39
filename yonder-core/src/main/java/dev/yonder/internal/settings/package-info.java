/** Every limit and option of a job, in one table. */
@NullMarked
package dev.yonder.internal.settings;

import org.jspecify.annotations.NullMarked;

/** A rank's connection to a launcher that speaks PMIx, through libpmix. */
@NullMarked
package dev.yonder.internal.bootstrap.pmix;

import org.jspecify.annotations.NullMarked;

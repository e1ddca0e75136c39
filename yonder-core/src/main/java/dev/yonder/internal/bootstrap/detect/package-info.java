/** Finds out which launcher, if any, started this process. */
@NullMarked
package dev.yonder.internal.bootstrap.detect;

import org.jspecify.annotations.NullMarked;

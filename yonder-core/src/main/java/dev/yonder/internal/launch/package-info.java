/** Starts ranks as processes of this machine, serves them PMI-1, forwards their output, and ends them. */
@NullMarked
package dev.yonder.internal.launch;

import org.jspecify.annotations.NullMarked;

/** The protocols by which ranks learn of a death, an abort or a shrink, and agree on what follows. */
@NullMarked
package dev.yonder.internal.runtime.failure;

import org.jspecify.annotations.NullMarked;

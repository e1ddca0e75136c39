/** What a module for a GPU's driver supplies. */
@NullMarked
package dev.yonder.internal.memory.gpu;

import org.jspecify.annotations.NullMarked;

/** Ranks that meet at an address where rank 0 listens, with no launcher. */
@NullMarked
package dev.yonder.internal.bootstrap.address;

import org.jspecify.annotations.NullMarked;

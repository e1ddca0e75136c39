/** Process grids, double-buffered channels between neighbours, and halo exchange for stencil and lattice codes. */
@NullMarked
package dev.yonder.grid;

import org.jspecify.annotations.NullMarked;

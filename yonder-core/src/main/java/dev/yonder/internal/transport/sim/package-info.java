/** A seeded network between ranks that are threads, which delays and interleaves their bytes. */
@NullMarked
package dev.yonder.internal.transport.sim;

import org.jspecify.annotations.NullMarked;

/**
 * Transfers from and to a GPU's memory. Whatever calls the driver runs with no engine lock: on the caller's thread, or on a
 * virtual thread of the operation.
 */
@NullMarked
package dev.yonder.internal.protocol.gpu;

import org.jspecify.annotations.NullMarked;

/** The checks of each window call, and the choice between the fast path on mapped memory and the general path. */
@NullMarked
package dev.yonder.internal.protocol.window.access;

import org.jspecify.annotations.NullMarked;

/** Windows: how the members of a team make one together, and how it ends. */
@NullMarked
package dev.yonder.internal.protocol.window;

import org.jspecify.annotations.NullMarked;

/** Active messages: users' handlers, the thread that runs them, and their replies. */
@NullMarked
package dev.yonder.internal.protocol.active;

import org.jspecify.annotations.NullMarked;

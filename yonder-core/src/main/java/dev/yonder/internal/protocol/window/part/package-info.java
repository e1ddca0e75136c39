/** The memory of a window as this process reaches it, and the description of an access. */
@NullMarked
package dev.yonder.internal.protocol.window.part;

import org.jspecify.annotations.NullMarked;

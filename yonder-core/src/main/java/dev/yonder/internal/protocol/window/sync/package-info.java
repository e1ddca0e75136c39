/** Locks, post and start, and waits for a word. */
@NullMarked
package dev.yonder.internal.protocol.window.sync;

import org.jspecify.annotations.NullMarked;

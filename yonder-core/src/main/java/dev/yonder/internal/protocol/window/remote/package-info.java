/** One-sided access by frames, at the origin and at the target. */
@NullMarked
package dev.yonder.internal.protocol.window.remote;

import org.jspecify.annotations.NullMarked;

/** The checks of each window call, and its choice between an instruction and a target's slower path. */
@NullMarked
package dev.yonder.internal.protocol.window.access;

import org.jspecify.annotations.NullMarked;

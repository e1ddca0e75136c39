/** Frames over the transports' links: packing, flow control, progress and waiting, under one lock per rank. */
@NullMarked
package dev.yonder.internal.channel;

import org.jspecify.annotations.NullMarked;

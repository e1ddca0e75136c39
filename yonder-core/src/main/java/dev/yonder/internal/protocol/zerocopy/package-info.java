/** Large buffers that move once, with no window: gets and puts by descriptor, messages with buffers, and their broadcast. */
@NullMarked
package dev.yonder.internal.protocol.zerocopy;

import org.jspecify.annotations.NullMarked;

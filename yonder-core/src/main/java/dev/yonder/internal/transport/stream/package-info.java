/** Messages over a stream of bytes: the send buffer and the reassembly that tcp, sim and ucx share. */
@NullMarked
package dev.yonder.internal.transport.stream;

import org.jspecify.annotations.NullMarked;

/** Byte streams over TCP, on non-blocking NIO channels and with no native call of our own. */
@NullMarked
package dev.yonder.internal.transport.tcp;

import org.jspecify.annotations.NullMarked;

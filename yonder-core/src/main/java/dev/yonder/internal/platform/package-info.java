/** The only calls into the C library, and what Linux tells about the host. */
@NullMarked
package dev.yonder.internal.platform;

import org.jspecify.annotations.NullMarked;

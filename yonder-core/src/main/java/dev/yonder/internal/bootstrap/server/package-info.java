/** Yonder's own PMI-1 server, which runs in its launcher or in rank 0. */
@NullMarked
package dev.yonder.internal.bootstrap.server;

import org.jspecify.annotations.NullMarked;

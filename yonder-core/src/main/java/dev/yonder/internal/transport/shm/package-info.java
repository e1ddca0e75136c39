/** The transport between ranks that share memory: processes of one Linux host, or threads of one JVM. */
@NullMarked
package dev.yonder.internal.transport.shm;

import org.jspecify.annotations.NullMarked;

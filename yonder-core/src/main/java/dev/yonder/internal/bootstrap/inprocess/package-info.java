/** The bootstrap of ranks that are threads of one JVM. */
@NullMarked
package dev.yonder.internal.bootstrap.inprocess;

import org.jspecify.annotations.NullMarked;

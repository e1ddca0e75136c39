/** Reports on a live rank: to {@code yonder status}, to JMX and to the launcher's report. */
@NullMarked
package dev.yonder.internal.runtime.monitoring;

import org.jspecify.annotations.NullMarked;

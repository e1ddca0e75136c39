/** What ranks agree on and exchange as they join: the job's identity, the transports, their addresses and the hosts. */
@NullMarked
package dev.yonder.internal.runtime.wireup;

import org.jspecify.annotations.NullMarked;

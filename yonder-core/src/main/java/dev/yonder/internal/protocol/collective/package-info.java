/**
 * Collectives, and the check that a team's ranks enter the same ones. A call is planned as a {@code Schedule} of sends,
 * receives, copies and reductions, which the {@code Interpreter} then executes. The members of a team on one host are
 * its <em>local ranks</em>. They exchange data through shared-memory <em>slots</em>, and the lowest of them is the
 * host's <em>leader</em>.
 */
@NullMarked
package dev.yonder.internal.protocol.collective;

import org.jspecify.annotations.NullMarked;

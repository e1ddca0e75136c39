/** What the protocols share about a team: its members, which of them have closed or died, and message counts. */
@NullMarked
package dev.yonder.internal.protocol.team;

import org.jspecify.annotations.NullMarked;

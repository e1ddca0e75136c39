/** Global arrays: one array spread over the ranks of a team, which any rank reads and updates by index. */
@NullMarked
package dev.yonder.array;

import org.jspecify.annotations.NullMarked;

/** Collections of objects that are spread over the ranks of a team: a map, and a pool of tasks. */
@NullMarked
package dev.yonder.collection;

import org.jspecify.annotations.NullMarked;

/** What the ranks of a running job wait for: how they are asked, and how their answers are shown. */
@NullMarked
package dev.yonder.internal.observe.status;

import org.jspecify.annotations.NullMarked;

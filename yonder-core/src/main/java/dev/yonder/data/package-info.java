/** The vocabulary of transfers and reductions: operators, element types and memory layouts. */
@NullMarked
package dev.yonder.data;

import org.jspecify.annotations.NullMarked;

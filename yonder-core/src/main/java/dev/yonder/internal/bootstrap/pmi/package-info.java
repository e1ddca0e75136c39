/** PMI-1, the line protocol between a rank and its launcher. */
@NullMarked
package dev.yonder.internal.bootstrap.pmi;

import org.jspecify.annotations.NullMarked;

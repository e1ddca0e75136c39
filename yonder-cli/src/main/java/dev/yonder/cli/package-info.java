/** The {@code yonder} command. */
@NullMarked
package dev.yonder.cli;

import org.jspecify.annotations.NullMarked;

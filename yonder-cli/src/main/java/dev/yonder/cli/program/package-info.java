/** What a rank runs: a source file, a jar or a main class. */
@NullMarked
package dev.yonder.cli.program;

import org.jspecify.annotations.NullMarked;

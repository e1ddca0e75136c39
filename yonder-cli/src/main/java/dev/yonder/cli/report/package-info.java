/** The page that {@code yonder run --report} writes. */
@NullMarked
package dev.yonder.cli.report;

import org.jspecify.annotations.NullMarked;

/** {@code yonder bench}: times the public API between two ranks, and checks what it moved. */
@NullMarked
package dev.yonder.cli.bench;

import org.jspecify.annotations.NullMarked;

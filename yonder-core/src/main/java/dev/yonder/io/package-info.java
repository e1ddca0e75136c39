/** Files that a team reads and writes together: lines of text, and checkpoints. Every member must see the same files. */
@NullMarked
package dev.yonder.io;

import org.jspecify.annotations.NullMarked;

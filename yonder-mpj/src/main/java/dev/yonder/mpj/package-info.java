/** What the dialect of MPJ Express adds to the engine: its launcher's arguments, and messages of objects. */
@NullMarked
package dev.yonder.mpj;

import org.jspecify.annotations.NullMarked;

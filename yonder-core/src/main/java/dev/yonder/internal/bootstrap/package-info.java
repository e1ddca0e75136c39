/** How the ranks of a job find each other before any transport exists. */
@NullMarked
package dev.yonder.internal.bootstrap;

import org.jspecify.annotations.NullMarked;

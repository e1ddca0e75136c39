/** Reduction loops on the Vector API, loaded only when its incubator module is present. */
@NullMarked
package dev.yonder.internal.memory.vector;

import org.jspecify.annotations.NullMarked;

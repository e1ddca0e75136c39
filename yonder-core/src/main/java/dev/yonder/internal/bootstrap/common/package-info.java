/** Parts that several bootstraps share. */
@NullMarked
package dev.yonder.internal.bootstrap.common;

import org.jspecify.annotations.NullMarked;

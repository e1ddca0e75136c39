/** The binding of the CUDA driver API, behind {@code dev.yonder.Gpu}. */
@NullMarked
package dev.yonder.cuda;

import org.jspecify.annotations.NullMarked;

/** What a transport must do, and what it may be able to do. Protocols are written once, above this. */
@NullMarked
package dev.yonder.internal.transport;

import org.jspecify.annotations.NullMarked;

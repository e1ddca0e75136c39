/** The buffers that MPJ Express programs give to {@code Pack} and {@code Unpack}. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;

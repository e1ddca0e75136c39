/** The exceptions that Yonder throws beside the JDK's own. All are unchecked. */
@NullMarked
package dev.yonder.error;

import org.jspecify.annotations.NullMarked;

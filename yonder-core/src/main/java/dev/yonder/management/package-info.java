/** What a rank shows to JMX consoles and exporters. */
@NullMarked
package dev.yonder.management;

import org.jspecify.annotations.NullMarked;

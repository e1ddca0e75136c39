/** The ofi transport: libfabric's reliable unconnected endpoints, as a worker beneath yonder-core's records and transfers. */
@NullMarked
package dev.yonder.ofi;

import org.jspecify.annotations.NullMarked;

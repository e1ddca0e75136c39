/** The ucx transport: streams and remote memory on libucp, for RDMA networks. */
@NullMarked
package dev.yonder.ucx;

import org.jspecify.annotations.NullMarked;

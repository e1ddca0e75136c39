/**
 * What the transports for RDMA networks share: a stream of numbered records, puts and gets in pieces, and registered
 * memory. A library such as UCX or libfabric comes in as a {@link dev.yonder.internal.transport.fabric.Worker}.
 */
@NullMarked
package dev.yonder.internal.transport.fabric;

import org.jspecify.annotations.NullMarked;

/** Datatypes and operators, and the items that they select in a program's arrays and buffers. */
@NullMarked
package dev.yonder.mpi.data;

import org.jspecify.annotations.NullMarked;

/** Turns a program and the options of a job into running ranks, for every subcommand that starts one. */
@NullMarked
package dev.yonder.cli.launch;

import org.jspecify.annotations.NullMarked;

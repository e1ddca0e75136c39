/**
 * The creation and closing of windows. A member's share of a window's memory is its <em>part</em>. The members on one
 * host are its <em>local ranks</em>, and map one <em>region</em> that holds all their parts. The rank that makes a call
 * is the <em>origin</em>, and the owner of the part is the <em>target</em>.
 */
@NullMarked
package dev.yonder.internal.protocol.window;

import org.jspecify.annotations.NullMarked;

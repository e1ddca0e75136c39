/**
 * One-sided communication between the ranks of a job: start with {@link dev.yonder.Job}.
 *
 * <p>These rules hold in all of Yonder's packages, unless the Javadoc of a method or of its class says otherwise.
 *
 * <ul>
 *   <li><b>Threads.</b> Any thread, platform or virtual, may make any call at any time.
 *   <li><b>Collectives.</b> A call is collective only if it says so. Every member of the team must then make it, and a team's
 *       collectives go one at a time, in the same order on all.
 *   <li><b>Waiting.</b> A call waits only if it says so. An interrupt ends a wait with {@link
 *       dev.yonder.error.WaitInterruptedException}, and a wait for a rank that has died or left throws {@link
 *       dev.yonder.error.PeerFailedException}. In a {@linkplain dev.yonder.MessageHandler handler}, a call that could wait
 *       throws {@link java.lang.IllegalStateException}.
 *   <li><b>Ownership.</b> A call has finished with the segments and arrays that it was given when it returns or throws. One
 *       that ends in {@code Async} borrows them until its {@link dev.yonder.Request} is over, and refuses a confined arena's
 *       memory.
 *   <li><b>Units.</b> A {@code rank} is a place in the team at hand. An {@code offset} counts bytes, and an {@code index}
 *       elements.
 *   <li><b>Misuse</b>, such as a bad rank, a null or a closed object, throws the JDK's usual exception at the caller. No method
 *       throws a checked exception.
 * </ul>
 */
@NullMarked
package dev.yonder;

import org.jspecify.annotations.NullMarked;

/** Mailboxes: records that are packed into large messages and delivered round by round. */
@NullMarked
package dev.yonder.internal.protocol.mailbox;

import org.jspecify.annotations.NullMarked;

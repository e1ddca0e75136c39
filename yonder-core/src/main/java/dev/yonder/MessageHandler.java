package dev.yonder;

/**
 * Handles the active messages of one name on one rank. A rank's handlers run one at a time on a thread of Yonder's, beside
 * the program, in send order per sender. They may send active messages, but any call that could wait throws.
 */
@FunctionalInterface
public interface MessageHandler {
    /**
     * Handles one message.
     *
     * @param message valid during this call only
     * @throws Exception a failure, which goes to the caller that awaits the reply, and otherwise fails the job
     */
    void handle(Message message) throws Exception;
}

package dev.yonder.simulated;

import java.util.function.Consumer;

/** The parts of which a chaos program is made. Each checks every result that it gets. */
enum Exercise {
    COLLECTIVES(TeamExercises::collectives),
    SPLIT(TeamExercises::split),
    SHRINK(Player::shrink),
    MAILBOX(TeamExercises::mailbox),
    TAGGED(MessageExercises::tagged),
    ACTIVE(MessageExercises::active),
    BUFFER_MESSAGES(MessageExercises::bufferMessages),
    REMOTE_BUFFERS(MessageExercises::remoteBuffers),
    FENCES(WindowExercises::fences),
    ATOMICS(WindowExercises::atomics),
    LOCKS(WindowExercises::locks),
    EPOCHS(WindowExercises::epochs),
    SIGNALS(WindowExercises::signals);

    @SuppressWarnings("ImmutableEnumChecker") // References to methods hold no state.
    private final Consumer<Player> body;

    Exercise(Consumer<Player> body) {
        this.body = body;
    }

    void perform(Player player) {
        body.accept(player);
    }
}

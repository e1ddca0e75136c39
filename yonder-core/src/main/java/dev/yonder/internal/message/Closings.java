package dev.yonder.internal.message;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, with no thread waiting, when every member of a team has closed an object. The news goes up a binary tree and
 * down again. If a member dies first, it never comes, and the object lasts until its rank leaves.
 */
public final class Closings {
    private static final int CLOSED_BELOW = FrameTable.MESSAGE;
    private static final int CLOSED_EVERYWHERE = FrameTable.MESSAGE + 1;

    private final Engine engine;
    private final Map<Long, Closing> closings = new HashMap<>();

    public Closings(Engine engine) {
        this.engine = engine;
        engine.frames().register(CLOSED_BELOW, frame -> {
            Closing closing = closing(frame.word(0));
            closing.childrenClosed++;
            closing.passUp();
        });
        engine.frames()
                .register(CLOSED_EVERYWHERE, frame -> closing(frame.word(0)).passDown());
    }

    /** The number that names a team's object in frames, given the serial number that its members agreed on. */
    public static long key(Members members, int serial) {
        return Frame.pair(members.context(), serial);
    }

    /** Says that this rank has closed an object. The action runs when all have. Both under the engine lock. */
    public void close(Members members, long key, Runnable whenAllHave) {
        Closing closing = closing(key);
        closing.own = new Own(members, whenAllHave);
        closing.passUp();
    }

    private Closing closing(long key) {
        return closings.computeIfAbsent(key, Closing::new);
    }

    private record Own(Members members, Runnable whenAllHave) {
        int firstChild() {
            return 2 * members.rank() + 1;
        }

        int children() {
            return Math.clamp(members.size() - firstChild(), 0, 2);
        }
    }

    private final class Closing {
        private final long key;
        private int childrenClosed;
        private @Nullable Own own;

        Closing(long key) {
            this.key = key;
        }

        void passUp() {
            if (own == null || childrenClosed < own.children()) {
                return;
            }
            Members members = own.members();
            if (members.rank() == 0) {
                passDown();
            } else {
                tell(members.jobRank((members.rank() - 1) / 2), CLOSED_BELOW);
            }
        }

        void passDown() {
            closings.remove(key);
            if (own != null) {
                for (int i = 0; i < own.children(); i++) {
                    tell(own.members().jobRank(own.firstChild() + i), CLOSED_EVERYWHERE);
                }
                own.whenAllHave().run();
            }
        }

        private void tell(int rank, int type) {
            engine.peer(rank).post(type, key);
            engine.peer(rank).pushOrJoin();
        }
    }
}

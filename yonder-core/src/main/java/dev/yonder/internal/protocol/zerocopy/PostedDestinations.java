package dev.yonder.internal.protocol.zerocopy;

import dev.yonder.internal.channel.Completion;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** Matches the destinations that a program posts with arriving buffers, by tag. Guarded by the engine lock. */
final class PostedDestinations {
    private final int rank;
    private final Map<Integer, Post> posts = new HashMap<>();
    private final Map<Integer, RelayedBuffer> parts = new HashMap<>();

    PostedDestinations(int rank) {
        this.rank = rank;
    }

    Completion.Plain post(int tag, MemorySegment destination) {
        if (posts.containsKey(tag)) {
            throw inFlight(tag);
        }
        RelayedBuffer part = parts.get(tag);
        Post post = new Post(tag, destination);
        if (part != null && !part.lacksDestination()) {
            throw inFlight(tag);
        }
        if (part != null && part.bytes > destination.byteSize()) {
            throw post.tooSmallFor(part);
        }
        posts.put(tag, post);
        post.whenOver(() -> posts.remove(tag));
        if (part != null) {
            post.fill(part);
        }
        return post;
    }

    /** Gives a buffer the destination with a tag, now or when it is posted. Throws if another buffer has the tag. */
    void match(int tag, RelayedBuffer part) {
        if (parts.putIfAbsent(tag, part) != null) {
            throw inFlight(tag);
        }
        part.whenOver(() -> parts.remove(tag));
        part.lacks("a destination to be posted with tag " + tag);
        Post post = posts.get(tag);
        if (post != null && part.bytes > post.destination.byteSize()) {
            post.fail(post.tooSmallFor(part));
        } else if (post != null) {
            post.fill(part);
        }
    }

    private IllegalStateException inFlight(int tag) {
        return new IllegalStateException("tag " + tag + " is already in flight on rank " + rank);
    }

    private final class Post extends Completion.Plain {
        private final int tag;
        private final MemorySegment destination;

        Post(int tag, MemorySegment destination) {
            this.tag = tag;
            this.destination = destination;
        }

        void fill(RelayedBuffer part) {
            part.whenOver(() -> end(part.failure()));
            part.place(destination.asSlice(0, part.bytes));
        }

        IllegalArgumentException tooSmallFor(RelayedBuffer part) {
            return new IllegalArgumentException("the buffer with tag " + tag + " has " + part.bytes
                    + " bytes, but the destination has room for " + destination.byteSize()
                    + "; the message stays, and waits for a larger one");
        }

        @Override
        public boolean cancel() {
            return !parts.containsKey(tag);
        }

        @Override
        public String describe() {
            RelayedBuffer part = parts.get(tag);
            return part != null ? part.describe() : "a buffer with tag " + tag;
        }
    }
}

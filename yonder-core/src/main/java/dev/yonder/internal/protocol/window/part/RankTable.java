package dev.yonder.internal.protocol.window.part;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A sparse table indexed by rank. It allocates pages on demand, since a rank of a large job usually accesses few
 * others. Thread-safe.
 */
public final class RankTable<T> {
    private static final int PAGE_SHIFT = 6;
    private static final int PAGE_MASK = (1 << PAGE_SHIFT) - 1;

    private final AtomicReferenceArray<@Nullable Page<T>> pages;
    private final int pageLength;

    private static final class Page<T> {
        final AtomicReferenceArray<@Nullable T> entries;

        Page(int length) {
            entries = new AtomicReferenceArray<>(length);
        }
    }

    public RankTable(int size) {
        this.pages = new AtomicReferenceArray<>((size + PAGE_MASK) >> PAGE_SHIFT);
        this.pageLength = Math.min(size, PAGE_MASK + 1);
    }

    public @Nullable T get(int rank) {
        Page<T> page = pages.get(rank >> PAGE_SHIFT);
        return page == null ? null : page.entries.get(rank & PAGE_MASK);
    }

    /** Sets an entry unless it is set, and gives what it is now. */
    public T putIfAbsent(int rank, T value) {
        T earlier = pageOf(rank).entries.compareAndExchange(rank & PAGE_MASK, null, value);
        return earlier == null ? value : earlier;
    }

    public void set(int rank, @Nullable T value) {
        pageOf(rank).entries.set(rank & PAGE_MASK, value);
    }

    private Page<T> pageOf(int rank) {
        Page<T> fresh = pages.get(rank >> PAGE_SHIFT);
        if (fresh == null) {
            fresh = new Page<>(pageLength);
        }
        Page<T> page = pages.compareAndExchange(rank >> PAGE_SHIFT, null, fresh);
        return page == null ? fresh : page;
    }

    /** The entries, in rank order. */
    public List<T> values() {
        List<T> values = new ArrayList<>();
        for (int index = 0; index < pages.length(); index++) {
            Page<T> page = pages.get(index);
            for (int i = 0; page != null && i < pageLength; i++) {
                T value = page.entries.get(i);
                if (value != null) {
                    values.add(value);
                }
            }
        }
        return values;
    }
}

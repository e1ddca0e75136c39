package dev.yonder.internal.protocol.team;

import dev.yonder.internal.channel.Completion;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts the messages sent to and handled from each peer, for termination detection. A message counts as handled only
 * after every message that it caused has been counted as sent. Guarded by the engine lock.
 */
public final class MessageCounts {
    private final @Nullable Account[] byRank;
    private final List<Account> accounts = new ArrayList<>();

    public MessageCounts(int jobSize) {
        byRank = new Account[jobSize];
    }

    public void sent(int rank) {
        account(rank).sent++;
    }

    /** Takes back a count, for a message that never left. */
    public void unsent(int rank) {
        account(rank).sent--;
    }

    public void handled(int source) {
        account(source).handled++;
    }

    /**
     * Counts an operation as a message in flight to a rank, so that no team with both ranks quiesces before it is over.
     */
    public void countUntilOver(int rank, Completion<?> operation) {
        sent(rank);
        operation.whenOver(() -> handled(rank));
    }

    /** The messages that this rank has sent to a team's members. */
    public long sentTo(Members members) {
        return accountsOf(members).stream().mapToLong(account -> account.sent).sum();
    }

    /** The messages from a team's members that this rank has handled. */
    public long handledFrom(Members members) {
        return accountsOf(members).stream()
                .mapToLong(account -> account.handled)
                .sum();
    }

    /**
     * Messages sent to a rank minus those handled from it. Two ranks' balances add up to 0 when nothing is in flight.
     */
    public long balance(int rank) {
        return account(rank).sent - account(rank).handled;
    }

    /** Messages sent to a rank plus those handled from it. */
    public long total(int rank) {
        return account(rank).sent + account(rank).handled;
    }

    private List<Account> accountsOf(Members members) {
        return accounts.stream()
                .filter(account -> members.teamRank(account.rank) >= 0)
                .toList();
    }

    private Account account(int rank) {
        Account account = byRank[rank];
        if (account == null) {
            account = new Account(rank);
            byRank[rank] = account;
            accounts.add(account);
        }
        return account;
    }

    private static final class Account {
        final int rank;
        long sent;
        long handled;

        Account(int rank) {
            this.rank = rank;
        }
    }
}

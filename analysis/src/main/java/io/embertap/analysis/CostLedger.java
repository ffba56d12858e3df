package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Store;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.cost.Account;
import io.embertap.cost.DayUsage;
import io.embertap.cost.RunUsage;
import io.embertap.profile.HeldByDay;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Books runs' usage into the accounts of one partition's clusters. It remembers what each run added to each month, so that a
 * later report, or a replay long after the run itself has expired, replaces that.
 */
public final class CostLedger {
    private static final Table<Account> ACCOUNT = new Table<>("cost-account", Account.class);
    private static final Table<Entry> ENTRY = new Table<>("cost-entry", Entry.class);
    private static final Table<Book> BOOK = new Table<>("cost-book", Book.class);
    private static final Table<LabelSets> LABEL_SETS = new Table<>("cost-labels", LabelSets.class);

    /** In one cluster and month. */
    private static final int MAX_ACCOUNTS = 10_000;
    /** Of one workload in one month. A label that is new with each run would otherwise make an account for each. */
    private static final int MAX_LABEL_SETS = 40;

    private static final long RETENTION_MS = HeldByDay.MAX_DAYS * HeldByDay.DAY_MS;
    private static final int DELETIONS_PER_STEP = 5000;

    /** What one run has added to one account. */
    record Entry(String accountId, List<DayUsage> days) {}

    /** One cluster's month. */
    static final class Book {
        public int accounts;
        public long changedAt;
    }

    static final class LabelSets {
        public List<Map<String, String>> known = new ArrayList<>();
    }

    private final TransactionRunner transactions;

    public CostLedger(TransactionRunner transactions) {
        this.transactions = transactions;
    }

    public void accept(RunUsage run, long now) {
        NavigableMap<YearMonth, List<DayUsage>> months = run.days().stream()
                .collect(Collectors.groupingBy(
                        day -> YearMonth.from(LocalDate.ofEpochDay(day.day())), TreeMap::new, Collectors.toList()));
        if (months.isEmpty()) {
            return;
        }
        transactions.call((rows, outcome) -> {
            // A log that replaces a lost run can end a month before that seemed to.
            for (YearMonth month = months.firstKey();
                    !month.isAfter(months.lastKey().plusMonths(1));
                    month = month.plusMonths(1)) {
                book(rows, run, month.toString(), months.getOrDefault(month, List.of()), now, outcome);
            }
            return true;
        });
    }

    private static void book(
            Transaction rows, RunUsage run, String month, List<DayUsage> days, long now, Outcome outcome) {
        String book = Table.segment(run.cluster()) + "/" + month + "/";
        Entry before = rows.get(ENTRY, book + run.runId());
        if (before == null && days.isEmpty()) {
            return;
        }
        Account blank = accountOf(rows, book, run, month, now);
        Entry after = new Entry(blank.id(), days);
        if (after.equals(before)) {
            return;
        }
        rows.edit(BOOK, book, Book::new).changedAt = now;
        Account old = before == null ? null : rows.get(ACCOUNT, book + before.accountId);
        if (before != null && old != null) {
            outcome.accounts.put(old.id(), rows.put(ACCOUNT, book + old.id(), old.plus(-1, before.days)));
        }
        Account account = requireNonNullElse(rows.get(ACCOUNT, book + after.accountId), blank);
        outcome.accounts.put(after.accountId, rows.put(ACCOUNT, book + after.accountId, account.plus(1, days)));
        rows.put(ENTRY, book + run.runId(), after);
    }

    /** Past the limits, a run goes to a coarser account, so that totals stay whole. */
    private static Account accountOf(Transaction rows, String book, RunUsage run, String month, long now) {
        Account own = new Account(month, run.cluster(), run.workload(), run.labels(), List.of());
        if (rows.get(ACCOUNT, book + own.id()) != null) {
            return own;
        }
        if (rows.get(BOOK, book) == null) {
            new Timer(now + RETENTION_MS, Timer.Kind.EXPIRE_COSTS, book).set(rows);
        }
        Book counts = rows.edit(BOOK, book, Book::new);
        String workload = counts.accounts < MAX_ACCOUNTS ? run.workload() : Account.OTHERS;
        List<Map<String, String>> known = rows.edit(LABEL_SETS, book + Table.segment(workload), LabelSets::new).known;
        Map<String, String> labels = new TreeMap<>(run.labels());
        if (!known.contains(labels) && known.size() >= MAX_LABEL_SETS) {
            // A value that several runs have had says who owns them. Any other is taken for a run's own.
            labels.entrySet()
                    .removeIf(label -> known.stream()
                                    .filter(other -> other.entrySet().contains(label))
                                    .count()
                            < 2);
        }
        if (!known.contains(labels) && known.size() >= 2 * MAX_LABEL_SETS) {
            labels.clear();
        }
        if (!known.contains(labels)) {
            known.add(labels);
            counts.accounts++;
        }
        return new Account(month, run.cluster(), workload, labels, List.of());
    }

    /** A month goes as a whole, 13 months after its last change, and in several steps if it is large. */
    static void expire(Store store, Transaction rows, String book, long now, Outcome outcome) {
        Book counts = rows.get(BOOK, book);
        if (counts != null && counts.changedAt + RETENTION_MS > now) {
            new Timer(counts.changedAt + RETENTION_MS, Timer.Kind.EXPIRE_COSTS, book).set(rows);
            return;
        }
        store.keys(ACCOUNT, book).forEach(key -> outcome.expiredAccountIds.add(key.substring(book.length())));
        rows.deleteAll(ACCOUNT, book);
        rows.deleteAll(LABEL_SETS, book);
        rows.delete(BOOK, book);
        List<String> entries = new ArrayList<>();
        store.scan(ENTRY, book, (key, entry) -> entries.add(key) && entries.size() < DELETIONS_PER_STEP);
        entries.forEach(key -> rows.delete(ENTRY, key));
        if (entries.size() == DELETIONS_PER_STEP) {
            new Timer(now + 1, Timer.Kind.EXPIRE_COSTS, book).set(rows);
        }
    }
}

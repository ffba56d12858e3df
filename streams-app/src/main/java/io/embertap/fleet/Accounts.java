package io.embertap.fleet;

import static java.util.Objects.requireNonNull;

import io.embertap.api.CostLine;
import io.embertap.api.Costs;
import io.embertap.api.WorkloadKey;
import io.embertap.cost.Account;
import io.embertap.cost.DayUsage;
import io.embertap.cost.Prices;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of the costs topic, and their sums. */
public final class Accounts {
    private static final int MAX_SAVINGS = 10;
    /** Less waste than this is no reason to touch a job. */
    private static final double MIN_SAVED_CORE_HOURS = 1 / 60.0;

    private final Map<String, Account> byId = new ConcurrentHashMap<>();
    private final Prices prices;
    private final Tunings tunings;

    Accounts(Prices prices, Tunings tunings) {
        this.tunings = tunings;
        this.prices = prices;
    }

    public void set(String id, @Nullable Account account) {
        if (account == null) {
            byId.remove(id);
        } else {
            byId.put(id, account);
        }
    }

    public int count() {
        return byId.size();
    }

    /** Null unless there are prices. */
    public @Nullable String currency() {
        return prices.given() ? prices.currency() : null;
    }

    public Costs costs(CostQuery query, int limit) {
        List<CostLine> lines = new ArrayList<>(
                sum(query, query::admits, query::keyOf, key -> key).values());
        lines.sort(Comparator.comparingDouble((CostLine line) -> -line.held().weight())
                .thenComparing(CostLine::key));
        return new Costs(
                List.copyOf(lines.subList(0, Math.min(limit, lines.size()))),
                Math.max(0, lines.size() - limit),
                sum(query, query::admits, account -> "", key -> key)
                        .getOrDefault("", new CostSum().line("", prices.given())),
                days(query, query::admits),
                savings(query),
                tunings.savedCoreHours(query),
                currency());
    }

    public Map<WorkloadKey, CostLine> byWorkload(CostQuery query) {
        return sum(query, query::admits, WorkloadKey::of, WorkloadKey::name);
    }

    /** Oldest first. */
    List<CostLine> days(CostQuery query, Predicate<Account> filter) {
        Map<Integer, CostSum> sums = new HashMap<>();
        for (Account account : byId.values()) {
            if (filter.test(account)) {
                WorkloadKey owner = WorkloadKey.of(account);
                Prices.Rates rates = prices.in(account.cluster());
                for (DayUsage day : account.days()) {
                    if (query.covers(day)) {
                        sums.computeIfAbsent(day.day(), first -> new CostSum()).add(owner, day, rates);
                    }
                }
            }
        }
        return new TreeMap<>(sums)
                .entrySet().stream()
                        .map(day -> day.getValue()
                                .line(LocalDate.ofEpochDay(day.getKey()).toString(), prices.given()))
                        .toList();
    }

    /** Sums by any key, of which each line gets a name. */
    public <K> Map<K, CostLine> sum(
            CostQuery query, Predicate<Account> filter, Function<Account, K> key, Function<K, String> name) {
        Map<K, CostSum> sums = new HashMap<>();
        for (Account account : byId.values()) {
            DayUsage all = null;
            for (DayUsage day : filter.test(account) ? account.days() : List.<DayUsage>of()) {
                if (query.covers(day)) {
                    all = all == null ? day : all.plus(1, day);
                }
            }
            if (all != null) {
                sums.computeIfAbsent(key.apply(account), first -> new CostSum())
                        .add(WorkloadKey.of(account), all, prices.in(account.cluster()));
            }
        }
        Map<K, CostLine> lines = new HashMap<>();
        sums.forEach((each, sum) -> lines.put(each, sum.line(name.apply(each), prices.given())));
        return lines;
    }

    /** Every workload that has costs, with the labels of its latest month. */
    Map<WorkloadKey, Account> latest() {
        return byId.values().stream()
                .collect(Collectors.toMap(
                        WorkloadKey::of,
                        account -> account,
                        BinaryOperator.maxBy(Comparator.comparing(Account::month))));
    }

    /** The commonest first. */
    public List<String> labelNames() {
        Map<String, Integer> uses = new TreeMap<>();
        byId.values().forEach(account -> account.labels().keySet().forEach(name -> uses.merge(name, 1, Integer::sum)));
        return uses.entrySet().stream()
                .sorted(Comparator.comparingInt(name -> -name.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private List<Costs.Saving> savings(CostQuery query) {
        List<Costs.Saving> savings = new ArrayList<>();
        byWorkload(query)
                .forEach((workload, line) -> Stream.of(Costs.Waste.values())
                        .filter(waste -> waste.in(line).coreHours() >= MIN_SAVED_CORE_HOURS)
                        .forEach(waste -> savings.add(new Costs.Saving(
                                workload.name(),
                                workload.cluster(),
                                workload.scope(),
                                requireNonNull(line.workloadId()),
                                waste,
                                waste.in(line),
                                waste.remedy))));
        return savings.stream()
                .sorted(Comparator.comparingDouble(
                                (Costs.Saving saving) -> -saving.hours().weight())
                        .thenComparing(Costs.Saving::workloadId))
                .limit(MAX_SAVINGS)
                .toList();
    }
}

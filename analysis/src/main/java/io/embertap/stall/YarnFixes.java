package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import io.embertap.driver.config.Sizes;
import io.embertap.finding.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** The settings of YARN's two schedulers, with a queue's own numbers. */
final class YarnFixes {
    private static final String CAPACITY = "yarn.scheduler.capacity.";

    private YarnFixes() {}

    /** Lets at most so many masters of this size run in these queues. */
    static String limitMasters(int allowed, Amounts master, List<String> queues, Capacity capacity) {
        String queue = capacity.scopesOf(queues.get(0)).stream()
                .filter(scope ->
                        queues.stream().allMatch(each -> capacity.scopesOf(each).contains(scope)))
                .findFirst()
                .orElse("root");
        String goal =
                "To prevent it, let " + queue + " run at most " + Words.count(allowed, "app") + " of this size at once";
        if (queues.size() > 1) {
            // Each queue has a share of its own, and under Capacity one master beyond it.
            return goal + ", across its queues. " + appLimit(queue, allowed, capacity);
        }
        long size = master.get(Amounts.MEMORY);
        Amounts most = most(queue, capacity);
        // Capacity rounds a share up to whole containers. Fair does not, and admits no master that is past it.
        double masters = isFair(capacity) ? allowed + 0.9 : allowed;
        double share = Math.max(allowed * master.shareOf(most), masters * size / Math.max(1, most.get(Amounts.MEMORY)));
        return goal + ": each master takes " + mebibytes(size) + " of its " + mebibytes(most.get(Amounts.MEMORY)) + ". "
                + share(queue, Math.min(1, share), RoundingMode.DOWN, capacity)
                + (isFair(capacity)
                        ? "\nThat is a share of the queue's fair share, which shrinks while other queues work. If they often do, set maxRunningApps to "
                                + allowed + " instead."
                        : "");
    }

    static String raiseShare(String queue, double share, Capacity capacity) {
        return share > 1 && !isFair(capacity)
                ? "Even the whole of this user's limit is too little. Raise " + CAPACITY + queue + ".user-limit-factor."
                : "Raise the masters' share, but not far past this, or masters can crowd out their executors. "
                        + share(queue, Math.min(1, share), RoundingMode.UP, capacity);
    }

    /** Names the setting behind the first limit that is too small. */
    static String widen(WatchedApp app, List<Capacity.Quota> full, Capacity capacity) {
        Capacity.Quota quota = full.isEmpty() ? null : full.get(0);
        String queue = quota == null ? app.namespace() : quota.namespace();
        String now = quota == null
                ? "."
                : ", which now allows " + Waiters.inWords(quota.hard().quantities()) + ".";
        if (isFair(capacity)) {
            return "Raise the maxResources of queue " + queue + now;
        }
        return "Raise " + CAPACITY + queue
                + (quota != null && quota.user() != null ? ".user-limit-factor" : ".maximum-capacity") + now;
    }

    /** What a queue can have, when no other wants any. */
    private static Amounts most(String queue, Capacity capacity) {
        List<String> scopes = capacity.scopesOf(queue);
        return capacity.quotas().stream()
                .filter(quota -> scopes.contains(quota.scope()))
                .map(Capacity.Quota::hard)
                .reduce(capacity.total(Capacity.Node::usable, Capacity.ANY_NODE), Amounts::min);
    }

    private static String share(String queue, double share, RoundingMode rounding, Capacity capacity) {
        String value = BigDecimal.valueOf(share)
                .round(new MathContext(3, rounding))
                .stripTrailingZeros()
                .toPlainString();
        return isFair(capacity)
                ? ofFair(queue, "maxAMShare", value)
                : ofCapacity(queue, "maximum-am-resource-percent", value);
    }

    private static String appLimit(String queue, int apps, Capacity capacity) {
        return isFair(capacity)
                ? ofFair(queue, "maxRunningApps", String.valueOf(apps))
                : "From Hadoop 3.3.1 there is a setting for that. "
                        + ofCapacity(queue, "max-parallel-apps", String.valueOf(apps));
    }

    private static String ofCapacity(String queue, String setting, String value) {
        return "In capacity-scheduler.xml, set\n  " + CAPACITY + queue + "." + setting + "=" + value
                + "\nThen load it:\nyarn rmadmin -refreshQueues";
    }

    private static String ofFair(String queue, String element, String value) {
        return "In the allocation file, which YARN reloads by itself, give queue " + queue + "\n  <" + element + ">"
                + value + "</" + element + ">";
    }

    private static boolean isFair(Capacity capacity) {
        return capacity.yarn() != null && capacity.yarn().fair();
    }

    private static String mebibytes(long bytes) {
        return bytes / Sizes.MIB + " MB";
    }
}

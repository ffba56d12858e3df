package io.embertap.driver.config;

import io.embertap.driver.text.TextMode;
import java.util.Locale;

/** The settings that an app gives Embertap. Those under {@code kafka.} and {@code labels.} have names of the user's. */
public final class ListenerKeys {
    public static final String PREFIX = "spark.embertap.";
    public static final String KAFKA = PREFIX + "kafka.";
    public static final String LABELS = PREFIX + "labels.";
    public static final Setting.Group ALL = new Setting.Group(PREFIX);

    public static final Setting<Boolean> ENABLED =
            ALL.declare("enabled", ValueType.FLAG, "true", "`false` turns every part off.");
    public static final Setting<String> SERVERS =
            ALL.declare("kafka.bootstrap.servers", ValueType.TEXT, "localhost:9092", "Where to publish.");
    public static final Setting<String> KAFKA_FILE =
            ALL.declare("kafka.file", ValueType.TEXT, "", "A Kafka client's properties file on the driver.");
    public static final Setting<String> TOPIC_PREFIX =
            ALL.declare("topic.prefix", ValueType.NAME, "embertap", "It must match the service's.");
    public static final Setting<String> CLUSTER = ALL.declare(
            "cluster", ValueType.matching("at most 200 characters", "(?s).{1,200}"), "default", "The cluster's name.");
    public static final Setting<String> WORKLOAD = ALL.declare(
            "workload",
            ValueType.TEXT,
            "",
            "A name that the job keeps across runs. By default, the platform's job name or else the app's name less ids and dates.");
    public static final Setting<Long> STALL_AFTER = ALL.declare(
            "stall.after", ValueType.SECOND_OR_MORE, "", "Replaces the service's `stall.after` for this app.");
    public static final Setting<String> MUTE =
            ALL.declare("mute", ValueType.TEXT, "", "Finding types that must not page for this app, with commas.");
    public static final Setting<String> PAGE = ALL.declare(
            "page",
            ValueType.matching(
                    "run_failed, run_late or both, with a comma", "(?i)run_(failed|late)([,\\s]+run_(failed|late))?"),
            "",
            "The findings that are to be `critical` for this app, in place of a `warning`.");
    public static final Setting<Deadline> DUE =
            ALL.declare("due", Deadline.TYPE, "", "When the workload must have succeeded. The zone is UTC by default.");
    public static final Setting<String> LAUNCH_ID =
            ALL.declare("launch.id", ValueType.NAME, "", "`embertap run` sets this, to find the run that it started.");
    public static final Setting<String> TUNING = ALL.declare(
            "tuning",
            ValueType.TEXT,
            "",
            "`embertap run --tune` and `embertap tuning` set this, to say which settings they changed.");
    public static final Setting<TextMode> TEXT = ALL.declare(
            "text",
            ValueType.matching("masked, plain or none", "(?i)masked|plain|none")
                    .map(name -> TextMode.valueOf(name.toUpperCase(Locale.ROOT))),
            "masked",
            "How much text leaves the driver. A wrong value means `none`.");
    public static final Setting<Long> HEARTBEAT_INTERVAL = ALL.declare(
            "heartbeat.interval", ValueType.duration("100ms", "1m"), "5s", "How often the driver reports its state.");
    public static final Setting<Long> BUFFER_SIZE = ALL.declare(
            "buffer.size",
            ValueType.size("1m", "1g"),
            "32m",
            "Driver memory for unsent events. The default holds 100,000 task ends or more.");
    public static final Setting<Boolean> FLAME_ENABLED =
            ALL.declare("flame.enabled", ValueType.FLAG, "false", "Whether the plugin samples stacks.");
    public static final Setting<Long> FLAME_INTERVAL =
            ALL.declare("flame.interval", ValueType.duration("10ms", "10s"), "100ms", "How often it samples them.");
    public static final Setting<String> GPU_SAMPLING = ALL.declare(
            "gpu.sampling",
            ValueType.matching("auto, true or false", "(?i)auto|true|false"),
            "auto",
            "Whether the plugin samples GPUs. `auto` does so in an app that uses one.");
    public static final Setting<Long> GPU_INTERVAL =
            ALL.declare("gpu.interval", ValueType.duration("100ms", "1m"), "5s", "How often it samples them.");
    public static final Setting<String> GPU_COMMAND = ALL.declare(
            "gpu.command",
            ValueType.TEXT,
            "nvidia-smi",
            "The program's path, where it is not on the executors' `PATH`.");
    public static final Setting<Integer> MAX_SHUFFLE_CELLS = ALL.declare(
            "shuffle.maxCells",
            ValueType.number(0, 1_000_000),
            "250000",
            "A shuffle with more map tasks times partitions is checked by its totals.");
    public static final Setting<Boolean> FORCE_CHECKS = ALL.declare(
            "checks.force",
            ValueType.FLAG,
            "false",
            "Runs the checks and the seal on a build of Spark that is not tested, and the seal under an engine that it does not know.");
    public static final Setting<Boolean> SEAL_ENABLED = ALL.declare(
            "seal.enabled",
            ValueType.FLAG,
            "false",
            "Whether rows carry a hash across each exchange, so that a damaged one fails its task. `SET` can change it.");
    public static final Setting<Boolean> RESULTS_ENABLED = ALL.declare(
            "results.enabled",
            ValueType.FLAG,
            "true",
            "`false` leaves a session's queries unchecked. `SET` can change it.");
    public static final Setting<String> CODE_VERSION = ALL.declare(
            "results.codeVersion",
            ValueType.TEXT,
            "",
            "The version of your UDFs. Without it, queries that call one are not compared. `SET` can change it.");

    private ListenerKeys() {}
}

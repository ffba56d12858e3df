package io.embertap.listener.result;

import io.embertap.listener.support.Key;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.package$;
import org.apache.spark.sql.internal.SQLConf;
import scala.Tuple2;

/** What, besides its plan and input, decides a query's result. */
final class SessionKeys {
    /** Settings that change only how a query runs. Any other SQL setting is taken to change what it means. */
    private static final Pattern EXECUTION_ONLY = Pattern.compile("spark\\.sql\\.(?:"
            + "(?:adaptive|shuffle|codegen|join|cbo|statistics|exchange|execution|optimizer|streaming|ui|debug|catalog"
            + "|warehouse|inMemoryColumnarStorage|thriftServer|artifact|objectHashAggregate|windowExec|sortMergeJoinExec)\\..*"
            + "|files\\.(?:m..Partition.*|openCostInBytes|maxRecordsPerFile)"
            + "|(?:parquet|orc)\\.(?:enableVectorizedReader|filterPushdown|compression\\.codec)"
            + "|autoBroadcastJoinThreshold|broadcastTimeout|leafNodeDefaultParallelism|extensions|catalogImplementation"
            + "|queryExecutionListeners|subexpressionElimination\\.enabled"
            + "|sources\\.bucketing\\.autoBucketedScan\\.enabled)");

    private static final String[] ENGINE = {
        "spark.plugins",
        "spark.sql.extensions",
        "spark.rapids.sql.enabled",
        "spark.rapids.sql.mode",
        "spark.comet.enabled",
        "spark.comet.exec.enabled",
        "spark.gluten.enabled"
    };

    private SessionKeys() {}

    static String meaning(SQLConf conf) {
        Key key = new Key();
        key.add(package$.MODULE$.SPARK_VERSION())
                // Java's versions print doubles and fold case differently.
                .add(System.getProperty("java.specification.version", ""))
                .add(conf.sessionLocalTimeZone())
                .add(conf.ansiEnabled());
        sorted(conf.getAllConfs()).forEach((name, value) -> {
            if (name.startsWith("spark.sql.") && !EXECUTION_ONLY.matcher(name).matches()) {
                key.add(name).add(value);
            }
        });
        return key.finish();
    }

    static String engine(SQLConf conf) {
        Key key = new Key();
        for (String name : ENGINE) {
            key.add(conf.getConfString(name, "").replaceAll("io\\.embertap\\.\\w+|[,\\s]", ""));
        }
        return key.finish();
    }

    static Map<String, String> sorted(scala.collection.Iterable<Tuple2<String, String>> settings) {
        Map<String, String> sorted = new TreeMap<>();
        scala.collection.Iterator<Tuple2<String, String>> each = settings.iterator();
        while (each.hasNext()) {
            Tuple2<String, String> setting = each.next();
            sorted.put(setting._1(), String.valueOf(setting._2()));
        }
        return sorted;
    }
}

package io.embertap.listener.canary;

import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;

/** What is particular to trying one check. */
interface Trial {
    void switchOn(SparkSession session);

    /** Takes what the check made of queries that gave the right answers. If all is well, it goes on to plant a fault. */
    Outcome judge(SparkSession session, Observed healthy) throws TimeoutException;
}

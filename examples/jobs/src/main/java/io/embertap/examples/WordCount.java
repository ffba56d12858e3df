package io.embertap.examples;

import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** The smallest job that needs an executor. */
public final class WordCount {
    private WordCount() {}

    public static void main(String[] arguments) {
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
            List<String> words = Arrays.asList("the", "job", "and", "the", "monitor");
            System.out.println(new TreeMap<>(spark.parallelize(words, 2).countByValue()));
        }
    }
}

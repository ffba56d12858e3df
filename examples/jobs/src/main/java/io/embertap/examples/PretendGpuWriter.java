package io.embertap.examples;

import java.util.function.Function;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.IndexedSeq;
import scala.collection.Seq;
import scala.collection.immutable.Nil$;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * An extension for Spark 3.5 that gives a write the shape that RAPIDS does: a columnar command with no rows of its
 * own, under a conversion to rows. It also says if it is ever handed a plan with Embertap's tap in it.
 */
public final class PretendGpuWriter extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectColumnar(session -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return rule(plan -> plan instanceof DataWritingCommandExec ? new Write(plan) : plan);
            }

            @Override
            public Rule<SparkPlan> postColumnarTransitions() {
                return rule(plan -> {
                    if (plan.nodeName().contains("Embertap")) {
                        System.out.println("the plugin saw the tap");
                    }
                    return plan;
                });
            }
        });
        return BoxedUnit.UNIT;
    }

    private static Rule<SparkPlan> rule(Function<SparkPlan, SparkPlan> change) {
        return new Rule<SparkPlan>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                return change.apply(plan);
            }
        };
    }

    /** Leaves the writing to Spark's own command, which it hides. */
    public static final class Write extends SparkPlan {
        private static final long serialVersionUID = 1;

        private final SparkPlan command;

        public Write(SparkPlan command) {
            this.command = command;
        }

        @Override
        public boolean supportsColumnar() {
            return true;
        }

        @Override
        public RDD<ColumnarBatch> doExecuteColumnar() {
            command.executeCollect();
            return sparkContext().emptyRDD(ClassTag$.MODULE$.apply(ColumnarBatch.class));
        }

        @Override
        public RDD<InternalRow> doExecute() {
            throw new UnsupportedOperationException("it is columnar");
        }

        @Override
        public Seq<Attribute> output() {
            return command.output();
        }

        @Override
        @SuppressWarnings("unchecked")
        public Seq<SparkPlan> children() {
            return (Seq<SparkPlan>) (Object) Nil$.MODULE$;
        }

        @Override
        public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
            return this;
        }

        @Override
        public int productArity() {
            return 0;
        }

        @Override
        public Object productElement(int index) {
            throw new IndexOutOfBoundsException();
        }

        @Override
        public boolean canEqual(Object other) {
            return other instanceof Write;
        }
    }
}

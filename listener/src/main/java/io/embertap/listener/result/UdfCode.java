package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Key;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ResultGap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Adds a UDF to a key, as Spark ships it to executors: which function, and the values that it captured. Its body is
 * not in there, which is what the user's code version stands for.
 */
final class UdfCode {
    private static final int MAX_BYTES = 1 << 20;

    private UdfCode() {}

    static void add(Expression udf, Key key) {
        if (Plans.kind(udf).equals("PythonUDF")) {
            Object function = Reflect.call(udf, "func");
            NotComparable.when(!((List<?>) Reflect.call(function, "broadcastVars")).isEmpty(), ResultGap.USER_CODE);
            scala.collection.Iterable<?> command = (scala.collection.Iterable<?>) Reflect.call(function, "command");
            NotComparable.when(command.size() > MAX_BYTES, ResultGap.OVER_BUDGET);
            key.add(command.mkString(",")).add(Reflect.call(udf, "evalType")).add(Reflect.call(function, "pythonVer"));
            return;
        }
        ByteArrayOutputStream bytes = new Bounded();
        try (ObjectOutputStream out = new WithoutBroadcasts(bytes)) {
            out.writeObject(Reflect.call(udf, "function"));
        } catch (IOException unserialisable) {
            throw new NotComparable(ResultGap.USER_CODE);
        }
        key.addBytes(bytes.toByteArray());
    }

    private static final class Bounded extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            NotComparable.when(size() + length > MAX_BYTES, ResultGap.OVER_BUDGET);
            super.write(bytes, offset, length);
        }
    }

    /** A broadcast variable travels as a number, which says nothing of its value. */
    private static final class WithoutBroadcasts extends ObjectOutputStream {
        WithoutBroadcasts(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object captured) {
            NotComparable.when(captured instanceof Broadcast, ResultGap.USER_CODE);
            return captured;
        }
    }
}

package io.embertap.listener.exit;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Function2;
import scala.Option;
import scala.runtime.AbstractFunction1;
import scala.runtime.AbstractFunction2;

/** A shutdown hook cannot read the exit code, so this notes it where spark-submit passes it on. */
final class SubmitExit {
    volatile @Nullable Integer code;

    /** What the program threw, where Spark 4 exits on its behalf. */
    volatile @Nullable Throwable thrown;

    @SuppressWarnings("unchecked")
    void install() throws ReflectiveOperationException {
        Object submit = Class.forName("org.apache.spark.deploy.SparkSubmit$")
                .getField("MODULE$")
                .get(null);
        Method getter = submit.getClass().getMethod("exitFn");
        Object exit = getter.invoke(submit);
        Object noting = exit instanceof Function1
                ? noting((Function1<Object, Object>) exit)
                : noting((Function2<Object, Option<Throwable>, Object>) exit);
        submit.getClass().getMethod("exitFn_$eq", getter.getReturnType()).invoke(submit, noting);
    }

    private Object noting(Function1<Object, Object> exit) {
        return new AbstractFunction1<Object, Object>() {
            @Override
            public Object apply(Object status) {
                code = (Integer) status;
                return exit.apply(status);
            }
        };
    }

    private Object noting(Function2<Object, Option<Throwable>, Object> exit) {
        return new AbstractFunction2<Object, Option<Throwable>, Object>() {
            @Override
            public Object apply(Object status, Option<Throwable> cause) {
                code = (Integer) status;
                // That exception only carries Python's exit code.
                thrown = cause.isDefined()
                                && !cause.get().getClass().getSimpleName().equals("SparkUserAppException")
                        ? cause.get()
                        : null;
                return exit.apply(status, cause);
            }
        };
    }
}

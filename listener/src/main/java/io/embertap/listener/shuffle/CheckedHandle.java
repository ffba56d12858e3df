package io.embertap.listener.shuffle;

import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.sort.BypassMergeSortShuffleHandle;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;

/**
 * A shuffle handle that carries its check. Spark picks the writer by the handle's class, and a wrong pick corrupts
 * rows, so each kind is subclassed rather than wrapped: Spark sees the kind it chose, whichever path the handle takes.
 */
interface CheckedHandle {
    ShuffleCheck check();

    /** A kind of handle that we do not know is left as it is, and its shuffle unchecked. */
    static ShuffleHandle copyOf(ShuffleHandle handle, ShuffleCheck check) {
        if (handle.getClass() == BypassMergeSortShuffleHandle.class) {
            return new Bypass<>((BypassMergeSortShuffleHandle<?, ?>) handle, check);
        } else if (handle.getClass() == SerializedShuffleHandle.class) {
            return new Serialized<>((SerializedShuffleHandle<?, ?>) handle, check);
        }
        return handle.getClass() == BaseShuffleHandle.class
                ? new Base<>((BaseShuffleHandle<?, ?, ?>) handle, check)
                : handle;
    }

    final class Bypass<K, V> extends BypassMergeSortShuffleHandle<K, V> implements CheckedHandle {
        private static final long serialVersionUID = 1;
        private final ShuffleCheck check;

        Bypass(BypassMergeSortShuffleHandle<K, V> handle, ShuffleCheck check) {
            super(handle.shuffleId(), handle.dependency());
            this.check = check;
        }

        @Override
        public ShuffleCheck check() {
            return check;
        }
    }

    final class Serialized<K, V> extends SerializedShuffleHandle<K, V> implements CheckedHandle {
        private static final long serialVersionUID = 1;
        private final ShuffleCheck check;

        Serialized(SerializedShuffleHandle<K, V> handle, ShuffleCheck check) {
            super(handle.shuffleId(), handle.dependency());
            this.check = check;
        }

        @Override
        public ShuffleCheck check() {
            return check;
        }
    }

    final class Base<K, V, C> extends BaseShuffleHandle<K, V, C> implements CheckedHandle {
        private static final long serialVersionUID = 1;
        private final ShuffleCheck check;

        Base(BaseShuffleHandle<K, V, C> handle, ShuffleCheck check) {
            super(handle.shuffleId(), handle.dependency());
            this.check = check;
        }

        @Override
        public ShuffleCheck check() {
            return check;
        }
    }
}

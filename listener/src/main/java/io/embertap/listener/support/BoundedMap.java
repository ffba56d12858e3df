package io.embertap.listener.support;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets its oldest entries, for those whose removal depends on an event that may never come. */
public final class BoundedMap<K, V> extends LinkedHashMap<K, V> {
    private static final long serialVersionUID = 1;
    private static final int LIMIT = 1000;

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > LIMIT;
    }
}

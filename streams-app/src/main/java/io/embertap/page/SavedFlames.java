package io.embertap.page;

import java.io.IOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;

/** The stacks that a saved page carries, as gzip in Base64, within a budget. */
public final class SavedFlames {
    private static final int MAX_LENGTH = 300_000;

    /** By the graph's name. */
    public final Map<String, String> packed = new LinkedHashMap<>();

    private int length;

    /** Returns false if there is no room for it. */
    public boolean add(String name, byte[] folded) throws IOException {
        String text = Base64.getEncoder().encodeToString(Gzip.of(folded));
        length += text.length();
        if (length <= MAX_LENGTH) {
            packed.put(name, text);
        }
        return length <= MAX_LENGTH;
    }
}

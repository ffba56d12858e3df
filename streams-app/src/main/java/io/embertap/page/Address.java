package io.embertap.page;

import java.util.List;

/** A link with a query. An empty value is left out. */
public record Address(String text) {
    public Address with(String name, String value) {
        return value.isEmpty()
                ? this
                : new Address(text + (text.contains("?") ? "&" : "?") + name + "=" + PageFormat.inUrl(value));
    }

    public Address with(String name, List<String> values) {
        Address address = this;
        for (String value : values) {
            address = address.with(name, value);
        }
        return address;
    }

    @Override
    public String toString() {
        return text;
    }
}

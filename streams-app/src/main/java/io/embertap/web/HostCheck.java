package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any web page can point its own name at loopback, and would then read a service that asks for no login. */
final class HostCheck {
    private static final Pattern LOOPBACK =
            Pattern.compile("(?:[\\w-]+\\.)?localhost\\.?|127(?:\\.\\d{1,3}){3}|\\[::1]");

    private final boolean needed;
    private final Set<String> own;

    HostCheck(WebSettings settings) {
        needed = !settings.login().required() && settings.onLoopback();
        String publicUrl = requireNonNullElse(settings.publicUrl(), "");
        own = Stream.of(settings.host(), settings.advertisedHost(), publicUrl.replaceFirst("https?://([^/]*).*", "$1"))
                .filter(Objects::nonNull)
                .map(HostCheck::nameIn)
                .collect(Collectors.toSet());
    }

    /** A browser always sends the header. */
    boolean admits(@Nullable String header) {
        return !needed
                || header == null
                || own.contains(nameIn(header))
                || LOOPBACK.matcher(nameIn(header)).matches();
    }

    private static String nameIn(String authority) {
        return authority.toLowerCase(Locale.ROOT).replaceFirst(":\\d*$", "");
    }
}

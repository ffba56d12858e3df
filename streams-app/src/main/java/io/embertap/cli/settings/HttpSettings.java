package io.embertap.cli.settings;

import static java.util.Objects.requireNonNullElse;

import io.embertap.client.TextFile;
import io.embertap.setup.Ports;
import io.embertap.view.page.LinkTemplate;
import io.embertap.web.Login;
import io.embertap.web.WebSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings under {@code http.} and {@code links.}. */
final class HttpSettings {
    private static final Pattern LINK_KEY = Pattern.compile("links\\.(.+)\\.(?:url|title|cluster)|links\\.([^.]+).*");

    private HttpSettings() {}

    static WebSettings from(RawSettings raw) {
        Login login = new Login(
                raw.matching("http.user", "a name without a colon", "[^:]+").orElse(Login.NONE.user()),
                secret(raw, "http.password").orElse(null),
                token(raw).orElse(null));
        boolean waived =
                raw.matching("http.login", "none, or left out", "(?i)none").isPresent();
        if (waived && login.required()) {
            throw new SettingException("http.login=none contradicts http.token and http.password. Remove one of them");
        }
        return new WebSettings(
                host(raw, "http.host").orElse(Ports.LOOPBACK),
                raw.number("http.port", 0, Ports.HIGHEST).orElse(8470),
                host(raw, "http.advertised.host").orElse(null),
                base(raw, "http.public.url").orElse(null),
                base(raw, "http.runbooks.url").orElse(null),
                login,
                waived,
                links(raw));
    }

    private static Optional<String> token(RawSettings raw) {
        Optional<Path> file = raw.get("http.token.file", "a path", ServiceSettings::path);
        if (file.isPresent() && raw.asWritten("http.token").isPresent()) {
            throw new SettingException("http.token and http.token.file are both set. Remove one of them");
        }
        file.ifPresent(path -> raw.set("http.token", line(path), path.toString()));
        Optional<String> token = secret(raw, "http.token");
        if (token.filter(text -> !text.equals(text.strip())).isPresent()) {
            throw new SettingException(
                    raw.describe("http.token") + " starts or ends with a blank, which no header can carry");
        }
        return token;
    }

    /** No token has blanks around it, and Prometheus trims its copy of the file too. */
    private static String line(Path file) {
        try {
            return TextFile.read(file).strip();
        } catch (IOException e) {
            throw new SettingException("cannot read http.token.file " + file + ": " + e.getMessage());
        }
    }

    /** An empty one is refused, since a variable that a script left unset must not open the service to all. */
    private static Optional<String> secret(RawSettings raw, String key) {
        Optional<String> secret = raw.asWritten(key);
        if (secret.filter(String::isBlank).isPresent()) {
            throw new SettingException(raw.describe(key) + " is empty. Give it a value, or remove it");
        } else if (secret.filter(text -> text.chars().anyMatch(Character::isISOControl))
                .isPresent()) {
            throw new SettingException(
                    raw.describe(key) + " holds a line break or another control character, which nobody can type");
        }
        return secret;
    }

    private static List<LinkTemplate> links(RawSettings raw) {
        Map<String, LinkTemplate> links = new TreeMap<>();
        for (String key : raw.keys()) {
            Matcher parts = LINK_KEY.matcher(key);
            if (parts.matches()) {
                String name = requireNonNullElse(parts.group(1), parts.group(2));
                String title = text(raw, "links." + name + ".title").orElse(name);
                String cluster = text(raw, "links." + name + ".cluster").orElse(null);
                raw.<String>get(
                                "links." + name + ".url",
                                LinkTemplate.FORM,
                                url -> LinkTemplate.isValid(url) ? url : null)
                        .ifPresent(url -> links.put(name, new LinkTemplate(title, url, cluster)));
            }
        }
        return List.copyOf(links.values());
    }

    private static Optional<String> host(RawSettings raw, String key) {
        return raw.matching(
                key, "a host name or address, without a port", "[\\w.-]+|[\\da-fA-F]*:[\\da-fA-F]*:[\\da-fA-F:]*");
    }

    private static Optional<String> base(RawSettings raw, String key) {
        return raw.matching(
                        key,
                        "an address such as https://example.com/embertap",
                        "https?://[\\w.:\\[\\]-]+(/[\\w./~%@+-]*)?")
                .map(url -> url.replaceFirst("/+$", ""));
    }

    private static Optional<String> text(RawSettings raw, String key) {
        return raw.get(key, "any text", text -> text);
    }
}

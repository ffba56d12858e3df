package io.embertap.config;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.config.Setting;
import io.embertap.driver.config.TextFile;
import io.embertap.page.LinkTemplate;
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
                raw.get(ServiceKeys.USER),
                secret(raw, ServiceKeys.PASSWORD).orElse(null),
                token(raw).orElse(null));
        boolean waived = raw.find(ServiceKeys.LOGIN).isPresent();
        if (waived && login.required()) {
            throw new SettingException("http.login=none contradicts http.token and http.password. Remove one of them");
        }
        return new WebSettings(
                raw.get(ServiceKeys.HTTP_HOST),
                raw.get(ServiceKeys.HTTP_PORT),
                raw.find(ServiceKeys.ADVERTISED_HOST).orElse(null),
                raw.find(ServiceKeys.PUBLIC_URL).orElse(null),
                raw.find(ServiceKeys.RUNBOOKS_URL).orElse(null),
                login,
                waived,
                links(raw));
    }

    private static Optional<String> token(RawSettings raw) {
        Optional<Path> file = raw.find(ServiceKeys.TOKEN_FILE);
        if (file.isPresent() && raw.asWritten(ServiceKeys.TOKEN.key).isPresent()) {
            throw new SettingException("http.token and http.token.file are both set. Remove one of them");
        }
        file.ifPresent(path -> raw.set(ServiceKeys.TOKEN.key, line(path), path.toString()));
        Optional<String> token = secret(raw, ServiceKeys.TOKEN);
        if (token.filter(text -> !text.equals(text.strip())).isPresent()) {
            throw new SettingException(
                    raw.describe(ServiceKeys.TOKEN.key) + " starts or ends with a blank, which no header can carry");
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
    private static Optional<String> secret(RawSettings raw, Setting<String> setting) {
        String key = setting.key;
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
                String title = raw.find(ServiceKeys.LINK_TITLE.named(name)).orElse(name);
                String cluster = raw.find(ServiceKeys.LINK_CLUSTER.named(name)).orElse(null);
                raw.find(ServiceKeys.LINK_URL.named(name))
                        .ifPresent(url -> links.put(name, new LinkTemplate(title, url, cluster)));
            }
        }
        return List.copyOf(links.values());
    }
}

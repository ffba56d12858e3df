package io.embertap.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HostCheckTest {
    @Test
    void withoutALoginOnlyTheServicesOwnNamesAreAnswered() {
        HostCheck check = check("127.0.0.1", Login.NONE);

        assertThat(List.of("localhost:8470", "LOCALHOST", "127.0.0.1:9", "[::1]:8470", "tools.example.com"))
                .allMatch(check::admits);
        assertThat(List.of("other.example", "127.0.0.1.other.example:8470", "localhost.other.example", "notlocalhost"))
                .noneMatch(check::admits);
    }

    @Test
    void aLoginOrAnOpenAddressTakesAnyName() {
        assertThat(List.of(check("127.0.0.1", new Login("ops", null, "abc")), check("0.0.0.0", Login.NONE)))
                .allMatch(check -> check.admits("other.example"));
    }

    private static HostCheck check(String host, Login login) {
        return new HostCheck(
                new WebSettings(host, 0, null, "https://tools.example.com/embertap", null, login, false, List.of()));
    }
}

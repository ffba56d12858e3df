package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Someone who points commands at logs, with none of the Hadoop or Kerberos set-up of whoever runs the tests. */
final class LogUser {
    private final Bench bench;
    private final Map<String, String> environment = new HashMap<>();

    LogUser(Bench bench) {
        this.bench = bench;
        Path nothing = bench.directory.resolve("nothing");
        with("HADOOP_CONF_DIR", nothing).with("KRB5_CONFIG", nothing).with("KRB5CCNAME", nothing);
    }

    LogUser with(String variable, Object value) {
        environment.put(variable, value.toString());
        return this;
    }

    Children.Child start(String... arguments) throws IOException {
        ProcessBuilder command = RunningService.command(arguments);
        command.environment().remove("HADOOP_USER_NAME");
        command.environment().putAll(environment);
        return bench.children.start(arguments[0], command);
    }

    JsonNode apps(String address) throws IOException, InterruptedException {
        return Json.parse(start("profile", address, "--format", "json")
                        .finish(Bench.JOB_LIMIT)
                        .getBytes(UTF_8))
                .path("apps");
    }

    /** The ids of the apps there, all of which must be complete. */
    List<String> ids(String address) throws IOException, InterruptedException {
        JsonNode apps = apps(address);
        assertThat(apps.findValuesAsText("complete")).containsOnly("true");
        return apps.valueStream().map(app -> app.path("appId").asText()).toList();
    }

    /** The one line that profile prints as it fails. */
    String refusal(String address) throws IOException, InterruptedException {
        Children.Child profile = start("profile", address);
        assertThat(Bench.exitCode(profile)).as(profile.log()).isEqualTo(1);
        assertThat(profile.log()).startsWith("embertap: " + address).hasLineCount(1);
        return profile.log();
    }
}

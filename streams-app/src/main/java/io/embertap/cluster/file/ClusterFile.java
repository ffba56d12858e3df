package io.embertap.cluster.file;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.embertap.driver.config.TextFile;
import io.embertap.profile.ClusterDescription;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads a cluster description, as a platform prints it or as a few lines of YAML. */
public final class ClusterFile {
    private static final Pattern JSON_START = Pattern.compile("\\s*\\{(\"|\\h*\\R)");

    private ClusterFile() {}

    /** Exception messages omit the path. */
    public static ClusterDescription read(Path file) throws IOException {
        JsonNode root = parse(TextFile.read(file));
        if (!root.isObject() || root.isEmpty()) {
            throw new IOException("it holds no settings such as 'cores: 16' and 'memory: 64g'");
        }
        ClusterDescription described = PlatformFiles.read(root);
        return described != null ? described : PlainFile.read(root);
    }

    private static JsonNode parse(String text) throws IOException {
        // YAML would read JSON too, but for its tabs, which a person may also indent YAML with.
        ObjectMapper mapper = JSON_START.matcher(text).lookingAt()
                ? JsonMapper.builder()
                        .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
                        .build()
                : new YAMLMapper();
        try {
            return mapper.enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
                    .readTree(text.replace("\t", "  "));
        } catch (JsonProcessingException e) {
            JsonLocation where = e.getLocation();
            String cause =
                    e instanceof MismatchedInputException ? "a key is given twice" : "it is not valid YAML or JSON";
            throw new IOException(
                    cause + (where == null || where.getLineNr() < 1 ? "" : ", near line " + where.getLineNr()), e);
        }
    }
}

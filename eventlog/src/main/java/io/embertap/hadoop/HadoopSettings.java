package io.embertap.hadoop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** The properties in files such as core-site.xml, with their includes, variables and final values. */
final class HadoopSettings {
    /** Where EMR, Dataproc and Cloudera keep them, whether or not the shell has the variable. */
    private static final String USUAL_DIRECTORY = "/etc/hadoop/conf";

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^${}\\s]+)}");
    private static final Pattern FROM_ENVIRONMENT = Pattern.compile("env\\.(\\w+)(?::?-(.*))?");
    private static final int MAX_NESTING = 20;
    private static final int MAX_LENGTH = 10_000;

    final Path directory;
    private final Map<String, String> environment;
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> finals = new HashSet<>();

    /** A later file overrules an earlier one, and one that is absent sets nothing. */
    HadoopSettings(Map<String, String> environment, String... files) throws IOException {
        this.environment = environment;
        String named = environment.getOrDefault("HADOOP_CONF_DIR", "");
        directory = Path.of(named.isEmpty() ? USUAL_DIRECTORY : named);
        for (String name : files) {
            if (Files.exists(directory.resolve(name))) {
                add(parse(directory.resolve(name)));
            }
        }
    }

    /** Empty if it is not set. */
    String get(String key) {
        String value = values.getOrDefault(key, "");
        // A variable may name itself.
        for (int depth = 0; depth < MAX_NESTING && value.length() < MAX_LENGTH; depth++) {
            value = VARIABLE.matcher(value).replaceAll(use -> Matcher.quoteReplacement(variable(use.group(1))));
        }
        return value;
    }

    List<String> list(String key) {
        return Pattern.compile("[,\\s]+")
                .splitAsStream(get(key))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    Set<String> keys() {
        return new TreeSet<>(values.keySet());
    }

    private String variable(String name) {
        String unresolved = "${" + name + "}";
        Matcher env = FROM_ENVIRONMENT.matcher(name);
        return env.matches()
                ? environment.getOrDefault(env.group(1), env.group(2) == null ? unresolved : env.group(2))
                : System.getProperty(name, values.getOrDefault(name, unresolved));
    }

    private void add(Element configuration) {
        NodeList properties = configuration.getElementsByTagName("property");
        for (int i = 0; i < properties.getLength(); i++) {
            Element property = (Element) properties.item(i);
            String name = field(property, "name");
            if (!finals.contains(name) && !field(property, "value").isEmpty()) {
                values.put(name, field(property, "value"));
            }
            if (field(property, "final").equals("true")) {
                finals.add(name);
            }
        }
    }

    /** Hadoop takes each as an element or as an attribute. */
    private static String field(Element property, String name) {
        NodeList elements = property.getElementsByTagName(name);
        return (elements.getLength() == 0
                        ? property.getAttribute(name)
                        : elements.item(0).getTextContent())
                .strip();
    }

    private static Element parse(Path file) throws IOException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setXIncludeAware(true);
            factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "file");
            DocumentBuilder parser = factory.newDocumentBuilder();
            // The parser's own handler prints each error as well as throwing it.
            parser.setErrorHandler(new DefaultHandler());
            return parser.parse(file.toFile()).getDocumentElement();
        } catch (SAXParseException e) {
            throw new IOException(file + " is not valid XML at line " + e.getLineNumber() + ": " + e.getMessage(), e);
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new IOException(file + " cannot be read: " + e.getMessage(), e);
        }
    }
}

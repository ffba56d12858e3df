package io.embertap.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The answers that a ResourceManager would give, read by the real conversion. Sizes are in MB. */
public final class FakeYarn {
    public static final int MASTER = 896;
    public static final int EXECUTOR = 1408;

    private static final ObjectMapper JSON = new ObjectMapper();

    public boolean fair;
    public String domain = "example.com";
    public Long growthWaitMs;

    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, Queue> queues = new TreeMap<>();
    private final List<App> apps = new ArrayList<>();
    private Map<String, WatchedApp> before = Map.of();

    private record Node(int size, String label) {}

    /** A leaf under the root. Its shares are of the cluster. */
    public static final class Queue {
        public double capacity = 1;
        public double most = 1;
        public double mastersShare = 1;
        public double userLimitFactor = 1;
        public int maxApps = Integer.MAX_VALUE;
    }

    /** By default, a Spark app whose master runs on the first node and asks for one executor. */
    public static final class App {
        public String id;
        public String queue = "default";
        public String type = "SPARK";
        public String diagnostics = "";
        public String label = "";
        public int node;
        public int master = MASTER;
        public int executor = EXECUTOR;
        public int executors;
        public int masterCores;
        public boolean accepted;
        public boolean asks = true;
        public boolean hidden;
        public boolean listed = true;

        public App work() {
            executors = 1;
            asks = false;
            return this;
        }

        public App accepted(String why) {
            accepted = true;
            diagnostics = why;
            return this;
        }

        int holds() {
            return accepted ? 0 : master + executors * executor;
        }
    }

    public void node(int size) {
        node(size, "");
    }

    public void node(int size, String label) {
        nodes.add(new Node(size, label));
    }

    public Queue queue(String name) {
        return queues.computeIfAbsent(name, first -> new Queue());
    }

    /** Later apps are younger. */
    public App app(String id) {
        App app = new App();
        app.id = id;
        apps.add(app);
        return app;
    }

    public void remove(String id) {
        apps.removeIf(app -> app.id.equals(id));
    }

    public Capacity snapshot() {
        YarnNodes machines = new YarnNodes(nodes(), JSON.createObjectNode());
        Capacity capacity = new YarnCapacity(machines, new YarnQueues(scheduler(), machines.total()), before)
                .of(apps(), new Capacity.Yarn(fair, machines.inCloud(), growthWaitMs));
        before = capacity.watchedApps().stream().collect(Collectors.toMap(WatchedApp::id, app -> app));
        return capacity;
    }

    JsonNode nodes() {
        ArrayNode list = JSON.createArrayNode();
        for (int index = 0; index < nodes.size(); index++) {
            int place = index;
            int used = held(app -> app.node == place);
            ObjectNode node = list.addObject()
                    .put("id", "n" + index + ":8041")
                    .put("nodeHostName", "n" + index + "." + domain)
                    .put("nodeHTTPAddress", "n" + index + ":8042")
                    .put("usedMemoryMB", used)
                    .put("availMemoryMB", nodes.get(index).size - used)
                    .put("availableVirtualCores", 8);
            if (!nodes.get(index).label.isEmpty()) {
                node.putArray("nodeLabels").add(nodes.get(index).label);
            }
        }
        return list;
    }

    JsonNode scheduler() {
        queue("default");
        int total = nodes.stream().mapToInt(Node::size).sum();
        ObjectNode scheduler = JSON.createObjectNode();
        ObjectNode root = fair ? scheduler.putObject("rootQueue").put("queueName", "root") : scheduler;
        root.set("maxResources", resource(total));
        ArrayNode children = root.putObject(fair ? "childQueues" : "queues").putArray("queue");
        queues.forEach((name, queue) -> {
            ObjectNode leaf = children.addObject();
            ObjectNode used = resource(held(app -> app.queue.equals(name)));
            ObjectNode masters = resource(total * queue.most * queue.mastersShare);
            leaf.set(
                    fair ? "amUsedResources" : "usedAMResource",
                    resource(apps.stream()
                                    .filter(app -> app.queue.equals(name) && !app.accepted)
                                    .mapToInt(app -> app.master)
                                    .sum())
                            .put("vCores", 0));
            if (fair) {
                leaf.put("queueName", "root." + name).put("numActiveApps", 0).put("maxApps", queue.maxApps);
                leaf.setAll(Map.of(
                        "maxResources",
                        resource(total * queue.most),
                        "usedResources",
                        used,
                        "amMaxResources",
                        masters));
            } else {
                leaf.put("queueName", name)
                        .put("absoluteCapacity", 100 * queue.capacity)
                        .put("absoluteMaxCapacity", 100 * queue.most)
                        .put("userLimitFactor", queue.userLimitFactor)
                        .put("maxParallelApps", queue.maxApps)
                        .setAll(Map.of("resourcesUsed", used, "AMResourceLimit", masters));
                leaf.putObject("users").putArray("user").addObject().put("username", "etl");
            }
        });
        return scheduler;
    }

    JsonNode apps() {
        ArrayNode list = JSON.createArrayNode();
        for (App app : apps.stream().filter(each -> each.listed).toList()) {
            ObjectNode item = list.addObject()
                    .put("id", app.id)
                    .put("user", "etl")
                    .put("queue", fair ? "root." + app.queue : app.queue)
                    .put("applicationType", app.type)
                    .put("state", app.accepted ? "ACCEPTED" : "RUNNING")
                    .put("diagnostics", app.diagnostics);
            if (!app.hidden) {
                item.put("startedTime", list.size())
                        .put("runningContainers", app.accepted ? 0 : 1 + app.executors)
                        .put("allocatedMB", app.holds())
                        .put("amHostHttpAddress", "n" + app.node + ":8042");
                ArrayNode requests = item.putArray("resourceRequests");
                requests.addObject()
                        .put("resourceName", "n0")
                        .put("numContainers", 1)
                        .set("capability", resource(1));
                requests.addObject()
                        .put("resourceName", "*")
                        .put("numContainers", app.asks ? 1 : 0)
                        .put("nodeLabelExpression", app.label)
                        .set(
                                "capability",
                                resource(app.accepted ? app.master : app.executor)
                                        .put("vCores", app.accepted ? app.masterCores : 0));
            }
        }
        return list;
    }

    private int held(Predicate<App> which) {
        return apps.stream().filter(which).mapToInt(App::holds).sum();
    }

    private ObjectNode resource(double size) {
        return JSON.createObjectNode().put("memory", (long) size).put("vCores", fair ? 1000 : 1);
    }
}

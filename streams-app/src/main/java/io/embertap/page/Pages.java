package io.embertap.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.embertap.api.ClusterDetail;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Renders the templates, which escape all text. Each page carries its style and script, and so needs no other file. */
public final class Pages {
    public static final String STYLE = Resources.text("pages.css").orElseThrow();
    public static final String SCRIPT = Resources.text("pages.js").orElseThrow()
            + Resources.text("flame.js").orElseThrow();

    /** Should an app's text ever get through as markup, a browser would still run and load none of it. */
    public static final String CONTENT_POLICY = "default-src 'none'; style-src " + hash(STYLE) + "; script-src "
            + hash(SCRIPT) + "; img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'";

    public static final List<String> SECTIONS =
            List.of("Fleet", "Findings", "Clusters", "Workloads", "Costs", "Compare");

    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);

    private Pages() {}

    public static String fleet(Frame frame, FleetPage page) {
        return render("fleet.jte", Map.of("frame", frame, "page", page));
    }

    public static String app(Frame frame, AppPage page) {
        return render("app.jte", Map.of("frame", frame, "page", page));
    }

    public static String finding(Frame frame, FindingPage page) {
        return render("finding.jte", Map.of("frame", frame, "page", page));
    }

    public static String query(Frame frame, QueryPage page) {
        return render("query.jte", Map.of("frame", frame, "page", page));
    }

    public static String compare(Frame frame, ComparePage page) {
        return render("compare.jte", Map.of("frame", frame, "page", page));
    }

    public static String findings(Frame frame, FindingsPage page) {
        return render("findings.jte", Map.of("frame", frame, "page", page));
    }

    public static String workloads(Frame frame, WorkloadsPage page) {
        return render("workloads.jte", Map.of("frame", frame, "page", page));
    }

    public static String workload(Frame frame, WorkloadPage page) {
        return render("workload.jte", Map.of("frame", frame, "page", page));
    }

    public static String clusters(Frame frame, List<ClusterDetail> clusters) {
        return render("clusters.jte", Map.of("frame", frame, "table", ClusterPage.list(clusters, frame)));
    }

    public static String cluster(Frame frame, ClusterPage page) {
        return render("cluster.jte", Map.of("frame", frame, "page", page));
    }

    public static String costs(Frame frame, CostsPage page) {
        return render("costs.jte", Map.of("frame", frame, "page", page));
    }

    public static String runbook(Frame frame, Runbooks.Runbook runbook) {
        return render("runbook.jte", Map.of("frame", frame, "runbook", runbook));
    }

    public static String error(Frame frame, int status, String message) {
        return render("error.jte", Map.of("frame", frame, "status", status, "message", message));
    }

    private static String render(String template, Map<String, Object> parameters) {
        StringOutput page = new StringOutput();
        TEMPLATES.render(template, parameters, page);
        return page.toString();
    }

    private static String hash(String text) {
        try {
            return "'sha256-"
                    + Base64.getEncoder()
                            .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
                    + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}

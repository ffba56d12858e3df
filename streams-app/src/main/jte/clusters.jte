@import io.embertap.page.*
@param Frame frame
@param DataTable table
@template.layout(frame = frame, title = "Clusters", section = "Clusters", live = true, content = @`
  <section class="card" id="clusters" data-part>
    <h2>Watched clusters</h2>
    @template.parts.table(table, "No cluster is watched. A watch confirms deadlocks, warns before one forms, and sees apps that never start. Set clusters.NAME.yarn.url, clusters.NAME.kubernetes.kubeconfig or clusters.NAME.standalone.url.")
  </section>
`)

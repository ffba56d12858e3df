function flameGraphs(section) {
  const ROW_PX = 19;
  const THINNEST = 0.002;
  const NARROWEST_NAMED = 0.025;
  const [choice, search, reset, link, note, status, graph] = ["-choice", "-search", "-reset", "-folded", "-note", "-status", ""].map((id) =>
    document.getElementById("flame" + id),
  );
  const frame = (name, parent) => ({ name, parent, samples: 0, children: new Map() });
  const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
  let root = frame("all");
  let zoom = [];
  let loaded = "";

  function parse(folded) {
    const tree = frame("all");
    for (const line of folded.split("\n").filter(Boolean)) {
      const [stack, count] = line.split(" ");
      let node = tree;
      tree.samples += Number(count);
      for (const name of stack.split(";")) {
        if (!node.children.has(name)) node.children.set(name, frame(name, node));
        node = node.children.get(name);
        node.samples += Number(count);
      }
    }
    return tree;
  }

  const pathOf = (node) => (node.parent ? [...pathOf(node.parent), node.name] : []);
  const matches = (node) => node.parent && search.value && node.name.toLowerCase().includes(search.value.toLowerCase());
  // A frame inside a match is not counted again.
  const matched = (node) => (matches(node) ? node.samples : [...node.children.values()].reduce((sum, child) => sum + matched(child), 0));

  function kindOf(name) {
    if (!name.includes(".")) return "other";
    if (/^(java|jdk|sun|scala)\./.test(name)) return "runtime";
    return /^org\.apache\.(spark|hadoop|parquet)\./.test(name) ? "spark" : "code-of-job";
  }

  function draw() {
    const boxes = [];
    let rows = 0;
    const place = (node, left, width, row) => {
      const box = Object.assign(document.createElement("button"), {
        type: "button",
        className: matches(node) ? "match" : kindOf(node.name),
        textContent: width < NARROWEST_NAMED ? "" : node.name.split(".").slice(-2).join("."),
        title: `${node.name}\n${node.samples} samples, ${percent(node.samples, root.samples)}`,
        onclick: () => zoomTo(pathOf(node)),
      });
      Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${row * ROW_PX}px` });
      boxes.push(box);
      rows = Math.max(rows, row + 1);
    };
    const top = zoom.reduce((node, name) => node.children.get(name) ?? node, root);
    const descend = (node, left, row) => {
      place(node, left, node.samples / top.samples, row);
      for (const child of node.children.values()) {
        if (child.samples / top.samples >= THINNEST) descend(child, left, row + 1);
        left += child.samples / top.samples;
      }
    };
    if (top.parent) place(top.parent, 0, 1, 0);
    if (top.samples > 0) descend(top, 0, top.parent ? 1 : 0);
    graph.replaceChildren(...boxes);
    graph.style.height = `${rows * ROW_PX}px`;
    reset.disabled = top === root;
    status.textContent = [
      `${root.samples} samples.`,
      top === root ? "" : `Zoomed to ${top.name}, ${percent(top.samples, root.samples)} of them.`,
      search.value ? `${percent(matched(root), root.samples)} match the search.` : "",
    ].join(" ");
  }

  function zoomTo(path) {
    zoom = path;
    draw();
    graph.children[zoom.length ? 1 : 0]?.focus();
  }

  function fetchStacks(name) {
    link.href = new URL(section.dataset.stacks + name, location.origin + location.pathname);
    return fetch(link.href);
  }

  // A saved page carries its stacks.
  function unpack(text) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  }

  async function load() {
    const option = choice.selectedOptions[0];
    const wanted = option && `${option.value} ${option.dataset.samples}`;
    if (!option || wanted === loaded) return;
    loaded = wanted;
    Object.assign(note, { textContent: option.dataset.note, hidden: !option.dataset.note });
    try {
      const answer = option.dataset.packed ? unpack(option.dataset.packed) : await fetchStacks(option.value);
      if (!answer.ok) throw new Error(answer.statusText);
      const tree = parse(await answer.text());
      if (loaded !== wanted) return;
      root = tree;
      draw();
    } catch {
      loaded = "";
      root = frame("all");
      draw();
      status.textContent = "These stacks could not be fetched.";
    }
  }

  choice.onchange = () => {
    zoom = [];
    load();
  };
  search.oninput = draw;
  reset.onclick = () => zoomTo([]);
  // The rest of the page is replaced whole. Here the reader's choice, zoom and search must stay.
  document.addEventListener("refreshed", ({ detail: page }) => {
    const fresh = page.getElementById(choice.id);
    const chosen = choice.value;
    section.hidden = fresh.options.length === 0;
    if (fresh.innerHTML !== choice.innerHTML && !choice.matches(":hover:focus")) {
      choice.replaceChildren(...fresh.options);
      choice.selectedIndex = Math.max(0, [...choice.options].findIndex((option) => option.value === chosen));
    }
    load();
  });
  load();
}

if (document.getElementById("flames")) flameGraphs(document.getElementById("flames"));

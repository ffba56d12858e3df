"use strict";

const REFRESH_MS = 5000;
const FILTERS = "form.filters select";
const FOCUSABLE = "a, button, summary";

async function copy(button) {
  const block = button.previousElementSibling;
  const label = button.textContent;
  try {
    await navigator.clipboard.writeText(block.textContent);
    button.textContent = "Copied";
  } catch {
    // There is no clipboard API on plain HTTP.
    getSelection().selectAllChildren(block);
    const copied = document.execCommand("copy");
    button.textContent = copied ? "Copied" : "Selected";
    if (copied) getSelection().removeAllRanges();
  }
  button.disabled = true;
  setTimeout(() => Object.assign(button, { textContent: label, disabled: false }), 1500);
}

// Keeps what the reader has opened, focused or selected.
function replace(part, fresh) {
  const selection = getSelection();
  if (!selection.isCollapsed && part.contains(selection.anchorNode)) return false;
  for (const open of part.querySelectorAll("details[open][id]")) {
    fresh.ownerDocument.getElementById(open.id)?.setAttribute("open", "");
  }
  if (fresh.innerHTML !== part.innerHTML) {
    const focused = [...part.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
    part.replaceWith(fresh);
    fresh.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
  }
  return true;
}

function follow() {
  const pulse = document.getElementById("pulse");
  const show = (text, state) => {
    if (pulse.textContent !== text) Object.assign(pulse, { textContent: text, className: state });
  };
  // A browser refuses to fetch an address that holds a password.
  const address = location.origin + location.pathname + location.search;
  let updated = new Date();

  async function refresh() {
    try {
      if (document.hidden) return;
      const answer = await fetch(address, { signal: AbortSignal.timeout(4 * REFRESH_MS) });
      if (!answer.ok) throw new Error(answer.statusText);
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      if (page.title !== document.title) return location.reload();
      const parts = [...document.querySelectorAll("[data-part]")];
      const whole = parts.map((part) => replace(part, page.getElementById(part.id))).every(Boolean);
      document.dispatchEvent(new CustomEvent("refreshed", { detail: page }));
      updated = new Date();
      show(whole ? "Live" : "Paused while text is selected", whole ? "live" : "stale");
    } catch {
      show(`Not updated since ${updated.toLocaleTimeString()}`, "stale");
    } finally {
      setTimeout(refresh, document.hidden ? 500 : REFRESH_MS);
    }
  }

  show("Live", "live");
  setTimeout(refresh, REFRESH_MS);
}

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-copy]")) copy(event.target);
});
// An arrow key changes a closed drop-down at once, so with the keyboard only Enter submits.
let byKey = false;
for (const type of ["keydown", "keyup", "pointerdown"]) {
  document.addEventListener(type, (event) => {
    byKey = type === "keydown";
    if (byKey && event.key === "Enter" && event.target.matches(FILTERS)) event.target.form.submit();
  });
}
document.addEventListener("change", (event) => {
  if (event.target.matches(FILTERS) && !byKey) event.target.form.submit();
});
// Back brings a page as it was left, with the choice that led away from it.
addEventListener("pageshow", () => document.querySelector("form.filters")?.reset());
document.addEventListener("refreshed", ({ detail: page }) => {
  for (const list of document.querySelectorAll(FILTERS)) {
    const fresh = page.querySelector(`${FILTERS}[name=${list.name}]`);
    if (list !== document.activeElement && fresh.innerHTML !== list.innerHTML) {
      const chosen = list.value;
      list.replaceChildren(...fresh.children);
      list.value = chosen;
    }
  }
});
// A wide plan opens at its costliest operator.
for (const plan of document.querySelectorAll(".plan")) {
  const box = plan.querySelector(".costliest") ?? plan.querySelector("svg svg");
  plan.scrollLeft = box.x.baseVal.value + (box.width.baseVal.value - plan.clientWidth) / 2;
}
if (document.body.dataset.live === "true") follow();

// Upload and download, and the guards of a person's work: on leaving, and when Python stops.

const PART_BYTES = 4_000_000;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const button = (label, onclick) => element("button", { className: "jupyter-button", onclick }, label);

function save(name, parts) {
  const href = URL.createObjectURL(new Blob(parts));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export default () => {
  const spareCopies = new Map(); // for each pile, as two files may use the same ids

  function initialize({ model }) {
    model.on("msg:custom", ({ name, pile, title, key, line }, buffers) => {
      if (name) return save(name, buffers);
      if (!spareCopies.has(pile)) spareCopies.set(pile, { title, lines: new Map() });
      if (line) spareCopies.get(pile).lines.set(key, line);
      else spareCopies.get(pile).lines.delete(key);
    });
  }

  function render({ model, el }) {
    const picker = element("input", { type: "file", accept: model.get("accept"), hidden: true });
    const formats = [".jsonl", ".xlsx", ".csv"].map((suffix) => element("option", {}, suffix));
    const format = element("select", { ariaLabel: "Format" }, ...formats);
    const send = (action, value) => model.send({ action, value });
    const download = button("Download", () => send("download", format.value));
    const refusal = element("div", { className: "notice", role: "alert", hidden: true });
    const stopped = element("div", { className: "notice", role: "alert", hidden: true });
    const drafts = element("div", { className: "notice" });
    const upload = button("Upload a file", () => picker.click());
    el.classList.add("emocause-files");
    el.append(picker, upload, download, format, refusal, stopped, drafts);

    picker.onchange = async () => {
      const [file] = picker.files;
      picker.value = ""; // or choosing the same file again would go unnoticed
      if (!file) return;
      refusal.hidden = file.size <= model.get("most_bytes");
      if (!refusal.hidden) {
        refusal.textContent =
          `${file.name} is over ${model.get("most_bytes") / 1e6} MB, the most that the widget ` +
          "takes. For a larger file, use 'emocause extract'.";
        return;
      }
      const content = await file.arrayBuffer();
      for (let part = 0, last = false; !last; part++) {
        const end = (part + 1) * PART_BYTES;
        last = end >= content.byteLength;
        model.send({ name: file.name, part, last }, undefined, [content.slice(end - PART_BYTES, end)]);
      }
    };

    function drawDraft([file, { name, part, time }]) {
      const title = part ? `${name}: ${part}` : name;
      const when = new Date(time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const isSure = () => confirm(`Delete your corrections to ${title} for good?`);
      return element(
        "div",
        {},
        element("span", {}, "Your corrections to ", element("bdi", {}, title), ` (${when}) were not downloaded.`),
        button("Restore", (event) => event.detail < 2 && send("restore", file)),
        button("Delete", () => isSure() && send("delete", file)),
      );
    }

    function drawRescue({ title, lines }) {
      const name = `${title.replace(/\.\w+(?=$|:)/, "")}-rescued.jsonl`;
      return button(`Save my corrections to ${title}`, () => save(name, [...lines.values()]));
    }

    function draw() {
      const left = Object.entries(model.get("drafts")).sort(([, a], [, b]) => b.time - a.time);
      drafts.replaceChildren(...left.map(drawDraft));
      drafts.hidden = !left.length;
      download.hidden = format.hidden = !model.get("can_download");
      download.classList.toggle("mod-warning", model.get("unsaved"));
      download.title = model.get("unsaved") ? "Some work is not downloaded yet" : "";
      el.toggleAttribute("data-unsaved", model.get("unsaved")); // the demo's page looks for this
    }
    for (const name of ["can_download", "unsaved", "drafts"]) model.on(`change:${name}`, draw);
    draw();

    // Editors other than JupyterLab and voila do not show their kernel, and tell of it themselves.
    const kernel = model.widget_manager?.kernel;
    let isDead = false;
    function watch() {
      isDead ||= ["dead", "restarting", "autorestarting"].includes(kernel.status);
      stopped.hidden = !isDead && kernel.connectionStatus === "connected";
      stopped.replaceChildren(
        "The server has stopped, or cannot be reached, so this page does not respond. ",
        ...[...spareCopies.values()].filter(({ lines }) => lines.size).map(drawRescue),
      );
      if (!stopped.hidden && document.body.dataset.voila) stopped.scrollIntoView({ block: "nearest" });
    }
    const signals = [kernel?.statusChanged, kernel?.connectionStatusChanged];
    for (const signal of signals) signal?.connect(watch);

    const ask = (event) => model.get("unsaved") && event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => {
      removeEventListener("beforeunload", ask);
      for (const signal of signals) signal?.disconnect(watch);
    };
  }

  return { initialize, render };
};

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
  const spareCopies = new Map();

  function initialize({ model }) {
    model.on("msg:custom", ({ name, key, line }, buffers) => {
      if (name) save(name, buffers);
      else if (line) spareCopies.set(key, line);
      else spareCopies.delete(key);
    });
  }

  function render({ model, el }) {
    const picker = element("input", { type: "file", accept: model.get("accept"), hidden: true });
    const formats = [".jsonl", ".xlsx", ".csv"].map((suffix) => element("option", {}, suffix));
    const format = element("select", { ariaLabel: "Format" }, ...formats);
    const download = button("Download", () => model.send({ download: format.value }));
    const refusal = element("div", { className: "notice", role: "alert", hidden: true });
    const rescue = button("Save my corrections", () => save("rescued.jsonl", [...spareCopies.values()]));
    const stopped = element(
      "div",
      { className: "notice", role: "alert", hidden: true },
      "The server has stopped, or cannot be reached, so this page does not respond. ",
      rescue,
    );
    const upload = button("Upload a file", () => picker.click());
    el.classList.add("emocause-files");
    el.append(picker, upload, download, format, refusal, stopped);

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

    function draw() {
      download.hidden = format.hidden = !model.get("can_download");
      download.classList.toggle("mod-warning", model.get("unsaved"));
      download.title = model.get("unsaved") ? "Some work is not downloaded yet" : "";
      el.toggleAttribute("data-unsaved", model.get("unsaved")); // the demo's page looks for this
    }
    model.on("change:can_download", draw);
    model.on("change:unsaved", draw);
    draw();

    // Editors other than JupyterLab and voila do not show their kernel, and tell of it themselves.
    const kernel = model.widget_manager?.kernel;
    let isDead = false;
    function watch() {
      isDead ||= ["dead", "restarting", "autorestarting"].includes(kernel.status);
      stopped.hidden = !isDead && kernel.connectionStatus === "connected";
      rescue.hidden = !spareCopies.size;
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

// Draws `state` and reports what the person does. All decisions are made in review.py.
// A user's text only ever becomes text nodes.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const row = (className, ...children) => element("div", { className }, ...children);
const quiet = (text) => element("span", { className: "quiet" }, text);

function render({ model, el }) {
  let state, drawnPieces;
  const [header, warning, tools, list, footer] = ["line", "notice", "line", "findings", "line"].map(
    (className) => row(className),
  );
  const text = row("text");
  const root = row("emocause-editor", header, warning, text, tools, list, footer);
  root.classList.add("tex2jax_ignore", "mathjax_ignore");
  root.tabIndex = 0;
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
  el.append(root);

  const focus = () => root.focus({ preventScroll: true });

  function send(action, ...values) {
    model.send({ action, values, key: state.key });
    focus();
  }

  function button(label, key, act, { repeats = false, ...properties } = {}) {
    const node = element("button", { className: "jupyter-button", ...properties }, label);
    if (key) node.append(element("kbd", { ariaHidden: "true" }, key));
    node.onmousedown = (event) => event.preventDefault(); // keeps the words selected
    // The second click of a double click would land on whatever was drawn there meanwhile.
    node.onclick = (event) => (repeats || event.detail < 2) && act();
    return node;
  }

  // The selected characters, counted in code points as Python counts them.
  function selected() {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(text)) return null;
    const range = selection.getRangeAt(0);
    const before = document.createRange();
    const offset = (node, at) => {
      before.selectNodeContents(text);
      const side = before.comparePoint(node, at);
      if (side < 0) return state.start;
      if (side === 0) before.setEnd(node, at);
      return state.start + [...before.toString()].length;
    };
    const start = offset(range.startContainer, range.startOffset);
    const end = offset(range.endContainer, range.endOffset);
    return start < end ? [start, end] : null;
  }

  function mark(role) {
    const span = selected();
    if (!span) return;
    getSelection().removeAllRanges();
    send("mark", role, ...span);
  }

  const markers = [
    button("Make cue", "E", () => mark("cue")),
    button("Make cause", "C", () => mark("cause")),
  ];
  const hint = quiet("");
  tools.append(...markers, hint);

  function drawTools() {
    const span = selected();
    for (const marker of markers) marker.disabled = !span;
    hint.textContent =
      state.chosen === null
        ? "Select words to add a finding, or click one to change it."
        : `Select words to change finding ${state.chosen + 1}.`;
  }

  function drawHeader() {
    header.hidden = !state.is_file && state.count === 1 && state.per_page.length === 1;
    const jump = element("input", {
      type: "number",
      min: 1,
      max: state.count,
      placeholder: "Go to",
      ariaLabel: "Go to text",
      onchange: () => Number.isInteger(jump.valueAsNumber) && send("go_to", jump.valueAsNumber - 1),
    });
    const pages = element(
      "select",
      { ariaLabel: "Page", onchange: () => send("turn_to", pages.selectedIndex) },
      ...state.per_page.map((found, at, all) =>
        element("option", { selected: at === state.page }, `Page ${at + 1} of ${all.length}: ${found} found`),
      ),
    );
    header.replaceChildren(
      row(
        "place",
        element("b", {}, state.name),
        element("span", { className: "position" }, `${state.position + 1} of ${state.count}`),
        quiet(`id ${state.id} · ${state.checked_count} checked`),
      ),
      row(
        "moves",
        state.per_page.length > 1 && pages,
        state.count > 10 && jump,
        button("Previous", "←", () => send("step", -1), { repeats: true }),
        button("Next", "→", () => send("step", 1), { repeats: true }),
      ),
    );
  }

  const findingsOf = (piece) => [...new Set([...piece.cue_of, ...piece.cause_of])];

  function drawText() {
    // Drawing the same text again would undo a selection.
    const pieces = JSON.stringify([state.key, state.pieces]);
    if (pieces !== drawnPieces) text.replaceChildren(...state.pieces.map(drawPiece));
    drawnPieces = pieces;
    state.pieces.forEach((piece, at) =>
      text.children[at].classList.toggle("chosen", findingsOf(piece).includes(state.chosen)),
    );
  }

  function drawPiece(piece) {
    const words = element("span", {}, piece.text);
    words.classList.toggle("cue", piece.cue_of.length > 0);
    words.classList.toggle("cause", piece.cause_of.length > 0);
    const tags = piece.tags.map((name) => {
      const tag = element("span", { className: "tag" });
      tag.dataset.name = name; // drawn by CSS, so that it is no part of a selection
      return tag;
    });
    // Each click goes on to the next finding that holds these words, and then to none.
    const held = findingsOf(piece);
    const onclick = (event) =>
      event.detail < 2 &&
      held.length &&
      !selected() &&
      send("choose", held[held.indexOf(state.chosen) + 1] ?? null);
    return element("span", { onclick }, words, ...tags);
  }

  function drawFinding(finding) {
    const isChosen = finding.index === state.chosen;
    const part = (role) =>
      finding[role] === null
        ? quiet(`no ${role}`)
        : element("span", { className: role }, finding[role]);
    const summary = button("", null, () => send("choose", isChosen ? null : finding.index), {
      className: "finding",
      ariaExpanded: String(isChosen),
    });
    summary.append(
      element("b", {}, `${finding.index + 1} ${finding.category ?? "no category"}`),
      element("span", {}, part("cue"), " ← ", part("cause")),
      quiet(finding.score === null ? "by hand" : finding.score.toFixed(2)),
    );
    return row(isChosen ? "chosen" : "", summary, ...(isChosen ? drawChoices(finding) : []));
  }

  function drawChoices(finding) {
    const other = element("input", {
      placeholder: "Other category",
      onchange: () => send("categorise", other.value),
    });
    const categories = state.categories.map((name, at) =>
      button(name, at < 9 && String(at + 1), () => send("categorise", name), {
        ariaPressed: String(name === finding.category),
      }),
    );
    const hasBoth = finding.cue !== null && finding.cause !== null;
    return [
      row("line", ...categories, other),
      row(
        "line",
        button("Remove", "Del", () => send("remove")),
        hasBoth && button("No cue", null, () => send("unmark", "cue")),
        hasBoth && button("No cause", null, () => send("unmark", "cause")),
        button("Close", "Esc", () => send("choose", null)),
      ),
    ];
  }

  function drawNone() {
    const pages = state.per_page.flatMap((found, at) => (found ? [at] : []));
    if (!pages.length) return row("line", quiet("No feeling found."));
    const next = pages.find((at) => at > state.page) ?? pages[0];
    const go = button(`Go to page ${next + 1}`, null, () => send("turn_to", next));
    return row("line", quiet("This page has no finding, but other pages do."), go);
  }

  function drawFooter() {
    footer.hidden = header.hidden && !state.has_work && !state.can_undo;
    const onLastPage = state.page === state.per_page.length - 1;
    const box = element("input", {
      type: "checkbox",
      checked: state.checked,
      onchange: () => send("set_checked", box.checked),
    });
    footer.replaceChildren(
      button(onLastPage ? "Check and go on" : "Next page", "Enter", () => send("accept"), {
        className: "jupyter-button mod-primary",
      }),
      element("label", {}, box, "Checked"),
      button("Undo", "Z", () => send("undo"), { disabled: !state.can_undo, repeats: true }),
      button("Start this text over", null, () => send("start_over"), { disabled: !state.has_work }),
      state.resumed ? quiet("As saved in the file.") : "",
    );
  }

  function draw() {
    state = model.get("state");
    if (!state.pieces) return;
    drawHeader();
    warning.textContent = state.warning;
    warning.hidden = !state.warning;
    drawText();
    drawTools();
    list.replaceChildren(...(state.findings.length ? state.findings.map(drawFinding) : [drawNone()]));
    drawFooter();
  }

  function chooseNeighbour(by) {
    const indices = state.findings.map((finding) => finding.index);
    const at = indices.indexOf(state.chosen);
    send("choose", (at < 0 && by < 0 ? indices.at(-1) : indices[at + by]) ?? null);
  }

  const keys = {
    arrowleft: () => send("step", -1),
    arrowright: () => send("step", 1),
    arrowup: () => chooseNeighbour(-1),
    arrowdown: () => chooseNeighbour(1),
    enter: (event) => event.repeat || send("accept"),
    delete: () => send("remove"),
    backspace: () => send("remove"),
    escape: () => send("choose", null),
    e: () => mark("cue"),
    c: () => mark("cause"),
    z: () => send("undo"),
  };

  root.onkeydown = (event) => {
    const key = event.key.toLowerCase();
    const isTyping = event.target.matches("input, select");
    const pressesButton = key === "enter" && event.target !== root;
    const isOthers =
      event.altKey ||
      ((event.ctrlKey || event.metaKey) && key !== "z") ||
      (event.shiftKey && key.startsWith("arrow"));
    const category = /^[1-9]$/.test(key) && state.categories[key - 1];
    if (isTyping || pressesButton || isOthers || !(category || keys[key])) return;
    event.preventDefault();
    event.stopPropagation();
    if (category) send("categorise", category);
    else keys[key](event);
  };

  // Python's one message asks for the keys. By then the person may be typing another text.
  const onMessage = () => document.activeElement?.matches("textarea") || focus();
  model.on("change:state", draw);
  model.on("msg:custom", onMessage);
  document.addEventListener("selectionchange", drawTools);
  draw();
  return () => document.removeEventListener("selectionchange", drawTools);
}

export default { render };

// Draws `state` and reports what the person does. All decisions are made in review.py.
// A user's text only ever becomes text nodes.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const row = (className, ...children) => element("div", { className }, ...children);
const quiet = (text) => element("span", { className: "quiet" }, text);

// By most of the letters, as a text in Arabic may well begin with a brand's name.
function writing(words) {
  const count = (letters) => words.match(letters)?.length ?? 0;
  const isRightToLeft = 2 * count(/[\p{sc=Arabic}\p{sc=Hebrew}]/gu) > count(/\p{L}/gu);
  // Japanese and Korean draw some Chinese characters in shapes of their own.
  const lang = count(/[\p{sc=Hiragana}\p{sc=Katakana}]/u) ? "ja" : count(/\p{sc=Hangul}/u) ? "ko" : "";
  return { dir: isRightToLeft ? "rtl" : "ltr", lang };
}

// On a keyboard of another script, a key counts as the one in its place on an English keyboard.
function keyOf({ key, code }) {
  const byPlace = code.startsWith("Digit") || /[^ -~]/.test(key);
  return (byPlace ? code.replace(/^(Key|Digit)/, "") : key).toLowerCase();
}

function render({ model, el }) {
  let state, drawnCuts, drawnPlace, clickChose, followChosen;
  const [header, theme, tools, footer] = ["line", "line theme", "line", "line"].map((name) => row(name));
  const [warning, question, text] = [row("notice"), row("question"), row("text")];
  const [list, choices] = [row("findings"), row("choices")];
  const bar = row("bar", tools, choices);
  const root = row("emocause-editor", header, theme, warning, question, text, list, bar, footer);
  root.classList.add("tex2jax_ignore", "mathjax_ignore");
  root.tabIndex = 0;
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
  el.append(root);

  const focus = () => root.focus({ preventScroll: true });

  const post = (action, ...values) => model.send({ action, values, key: state.key });

  // However the person leaves this box, its category goes first to the finding it was typed for.
  const other = element("input", { placeholder: "Other category", dir: "auto" });
  function postTyped() {
    if (other.value.trim()) post("categorise", other.value, false);
    other.value = "";
  }
  other.onblur = () => document.activeElement !== other && postTyped(); // not for another window
  other.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.stopPropagation();
    send("choose", null);
  };

  function send(action, ...values) {
    postTyped();
    post(action, ...values);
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

  function drawTheme() {
    theme.hidden = !state.theme;
    theme.replaceChildren(
      element("span", {}, element("bdi", {}, state.theme), `: text ${state.in_theme.join(" of ")}`),
      button("Show all texts", null, () => send("keep_to")),
    );
  }

  const findingsOf = (piece) => [...new Set([...piece.cue_of, ...piece.cause_of])];

  function drawText() {
    question.hidden = !state.question;
    Object.assign(question, writing(state.question ?? ""), { textContent: state.question });
    // Drawing the same words again would undo a selection.
    const words = state.pieces.map((piece) => piece.text);
    const cuts = JSON.stringify([state.key, state.page, words]);
    if (cuts !== drawnCuts) {
      const newPiece = (each, at) =>
        element("span", { onclick: (event) => clickPiece(event, at) }, element("span", {}, each));
      text.replaceChildren(...words.map(newPiece));
      Object.assign(text, writing(words.join("")));
    }
    drawnCuts = cuts;
    state.pieces.forEach((piece, at) => drawPiece(piece, text.children[at]));
  }

  function drawPiece(piece, node) {
    const [words, ...tags] = node.children;
    node.classList.toggle("chosen", findingsOf(piece).includes(state.chosen));
    words.classList.toggle("cue", piece.cue_of.length > 0);
    words.classList.toggle("cause", piece.cause_of.length > 0);
    for (const spare of tags.slice(piece.tags.length)) spare.remove();
    piece.tags.forEach((name, at) => {
      const tag = tags[at] ?? node.appendChild(element("span", { className: "tag" }));
      tag.dataset.name = name; // drawn by CSS, so that it is no part of a selection
    });
  }

  // Each click goes on to the next finding that holds these words, and then to none.
  function clickPiece(event, at) {
    const held = findingsOf(state.pieces[at]);
    clickChose = event.detail < 2 && held.length && !selected();
    if (clickChose) send("choose", held[held.indexOf(state.chosen) + 1] ?? null);
  }
  text.onmousedown = (event) => {
    if (clickChose && event.detail === 2) post("choose_back");
    clickChose = false;
  };

  function drawFinding(finding) {
    const isChosen = finding.index === state.chosen;
    const part = (role) =>
      finding[role] === null
        ? quiet(`no ${role}`)
        : element("bdi", { className: role, ...writing(finding[role]) }, finding[role]);
    const summary = button("", null, () => send("choose", isChosen ? null : finding.index), {
      className: "finding",
      ariaExpanded: String(isChosen),
    });
    summary.append(
      element("b", {}, `${finding.index + 1} `, element("bdi", {}, finding.category ?? "no category")),
      element("span", {}, part("cue"), " ← ", part("cause")),
      quiet(finding.score === null ? "by hand" : finding.score.toFixed(2)),
    );
    return row(isChosen ? "chosen" : "", summary);
  }

  // The box stays in place, so that what is being typed in it outlives a drawing.
  const [categories, changes] = [row("categories"), row("line")];
  choices.append(row("line", categories, other), changes);

  function drawChoices() {
    const finding = state.findings.find(({ index }) => index === state.chosen);
    choices.hidden = !finding;
    if (!finding) return;
    categories.replaceChildren(
      ...state.categories.map((name, at) =>
        button(element("bdi", {}, name), at < 9 && String(at + 1), () => send("categorise", name), {
          ariaPressed: String(name === finding.category),
        }),
      ),
    );
    const roles = finding.cue !== null && finding.cause !== null ? ["cue", "cause"] : [];
    changes.replaceChildren(
      button("Remove", "Del", () => send("remove")),
      ...roles.map((role) => button(`No ${role}`, null, () => send("unmark", role))),
      button("Close", "Esc", () => send("choose", null)),
    );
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
    drawTheme();
    warning.textContent = state.warning;
    warning.hidden = !state.warning;
    drawText();
    drawTools();
    list.replaceChildren(...(state.findings.length ? state.findings.map(drawFinding) : [drawNone()]));
    drawChoices();
    drawFooter();
    const place = `${state.key} ${state.page}`;
    if (place !== drawnPlace && root.matches(":focus-within")) header.scrollIntoView({ block: "nearest" });
    if (followChosen) {
      text.style.setProperty("--bar", `${bar.offsetHeight}px`);
      text.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
    }
    [drawnPlace, followChosen] = [place, false];
  }

  function chooseNeighbour(by) {
    const indices = state.findings.map((finding) => finding.index);
    const at = indices.indexOf(state.chosen);
    followChosen = true;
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
    const key = keyOf(event);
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
  const onMessage = () => document.activeElement?.matches("textarea, input[type=text]") || focus();
  model.on("change:state", draw);
  model.on("msg:custom", onMessage);
  document.addEventListener("selectionchange", drawTools);
  draw();
  return () => document.removeEventListener("selectionchange", drawTools);
}

export default { render };

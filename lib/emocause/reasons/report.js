// Choosing which of the report's texts to show: by a click on a bar, and by searching.
const PAGE = 50;
const [search, clear, back, heading, fold] = ["#tools input", "#clear", "#back", "#texts", "#silent"].map((name) =>
  document.querySelector(name),
);
const buttons = [...document.querySelectorAll("[data-show]")];
const letters = new Intl.Segmenter();
// Latin accents and Arabic vowel marks are often left untyped. Other scripts' marks tell words apart.
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u0640\u064b-\u0655]/g, "")
    .replace(/[‘’]/g, "'").replace(/ς/g, "σ").normalize("NFKC");
const holds = (element, keys) => keys.every((key) => element.dataset.keys.split(" ").includes(key));
const counted = (count) => `${count.toLocaleString("en")} text${count === 1 ? "" : "s"}`;
const lists = [...document.querySelectorAll(".list")].map((element) => ({
  articles: [...element.children],
  more: element.nextElementSibling,
  limit: PAGE,
}));
let chosen = null;

// The writer's own words, without the tags that name the findings.
function textNodes(article) {
  const walker = document.createTreeWalker(article.querySelector(".text"), NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) if (!walker.currentNode.parentElement.closest(".tag")) nodes.push(walker.currentNode);
  return nodes;
}

// Whole letters are marked, so that no vowel sign is parted from its consonant.
function mark(article, words) {
  for (const old of article.querySelectorAll("mark")) old.replaceWith(...old.childNodes);
  if (!words.length) return;
  article.normalize();
  const places = [];
  let text = "";
  for (const node of textNodes(article)) {
    for (const { segment, index } of letters.segment(node.data)) {
      const start = text.length;
      text += plain(segment);
      places.push({ node, index, size: segment.length, start, end: text.length });
    }
  }
  const found = new Uint8Array(text.length);
  for (const word of words) {
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) found.fill(1, at, at + word.length);
  }
  const ranges = [];
  for (const { node, index, size, start, end } of places) {
    if (!found.subarray(start, end).includes(1)) continue;
    if (ranges.at(-1)?.endContainer !== node || ranges.at(-1).endOffset !== index) {
      ranges.push(new Range());
      ranges.at(-1).setStart(node, index);
    }
    ranges.at(-1).setEnd(node, index + size);
  }
  for (const range of ranges.reverse()) range.surroundContents(document.createElement("mark"));
}

function showList(list, keys, words) {
  const wordsOf = (article) => (article.words ??= plain(textNodes(article).map((node) => node.data).join("")));
  let count = 0;
  for (const article of list.articles) {
    const matches = holds(article, keys) && words.every((word) => wordsOf(article).includes(word));
    article.hidden = !matches || ++count > list.limit;
    if (article.hidden) continue;
    mark(article, words);
    for (const item of article.querySelectorAll("li")) {
      item.classList.toggle("chosen", keys.length > 0 && holds(item, [keys[0]]));
    }
  }
  list.more.hidden = count <= list.limit;
  list.more.firstChild.textContent = `These are the first ${list.limit.toLocaleString("en")} of ${counted(count)}.`;
  return count;
}

function show() {
  const keys = chosen ? chosen.dataset.show.split(" ") : [];
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const [felt, silent = 0] = lists.map((list) => showList(list, keys, words));
  const about = [chosen?.dataset.name, words.length && `“\u2068${search.value.trim()}\u2069”`].filter(Boolean);
  document.querySelector("#status").textContent = [counted(felt + silent), ...about].join(" · ");
  clear.hidden = !about.length;
  if (!fold) return;
  fold.hidden = !silent;
  fold.open ||= words.length > 0;
  fold.querySelector("summary b").textContent = silent.toLocaleString("en");
}

function choose(button, query = "") {
  chosen?.removeAttribute("aria-pressed");
  chosen = button;
  chosen?.setAttribute("aria-pressed", "true");
  if (search.value !== query) search.value = query; // or an input method loses its place
  for (const list of lists) list.limit = PAGE;
  show();
}

function goTo(element, block) {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block });
}

// A click is a step in the browser's history, so that Back returns to the bar that was clicked.
let opener = null;
function arrive() {
  const button = buttons[history.state?.bar];
  choose(button);
  if (button) goTo(heading, "start");
  else if (opener) goTo(opener, "center");
  history.scrollRestoration = button || opener ? "manual" : "auto";
  opener = button;
}

buttons.forEach((button, bar) => {
  button.onclick = () => {
    history.scrollRestoration = "manual";
    history[history.state ? "replaceState" : "pushState"]({ bar }, "");
    arrive();
  };
});
for (const list of lists) {
  list.more.querySelector("button").onclick = () => {
    const seen = list.limit;
    list.limit *= 4;
    show();
    list.articles.filter((article) => !article.hidden)[seen].focus();
  };
}
search.oninput = () => choose(chosen, search.value);
clear.onclick = () => {
  choose(null);
  goTo(heading, "start");
};
back.onclick = () => (history.state ? history.back() : goTo(document.querySelector("h1"), "end"));
onpopstate = arrive;
arrive();

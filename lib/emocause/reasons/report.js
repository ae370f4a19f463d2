// Choosing which of the report's texts to show: by a click on a bar, and by searching.
const PAGE = 50;
const search = document.querySelector("#tools input");
const clear = document.querySelector("#clear");
const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/\s+/g, " ");
const holds = (element, keys) => keys.every((key) => element.dataset.keys.split(" ").includes(key));
const counted = (count) => `${count.toLocaleString("en")} text${count === 1 ? "" : "s"}`;
const lists = [...document.querySelectorAll(".list")].map((element) => ({
  articles: [...element.children],
  more: element.nextElementSibling,
  limit: PAGE,
}));
let chosen = null;

function showList(list, keys, query) {
  let count = 0;
  for (const article of list.articles) {
    const matches =
      holds(article, keys) && (!query || (article.words ??= plain(article.dataset.words)).includes(query));
    article.hidden = !matches || ++count > list.limit;
    if (article.hidden) continue;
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
  const query = plain(search.value).trim();
  const [felt, silent] = lists.map((list) => showList(list, keys, query));
  const about = [chosen?.dataset.name, query && `“${search.value.trim()}”`].filter(Boolean);
  document.querySelector("#status").textContent =
    counted(felt) + (about.length ? ` · ${about.join(" · ")}` : " with a feeling");
  clear.hidden = !about.length;
  if (silent !== undefined) {
    document.querySelector("#silent").hidden = !silent;
    document.querySelector("#silent b").textContent = silent.toLocaleString("en");
  }
}

function choose(button) {
  chosen?.removeAttribute("aria-pressed");
  chosen = button;
  chosen?.setAttribute("aria-pressed", "true");
  for (const list of lists) list.limit = PAGE;
  show();
}

for (const button of document.querySelectorAll("[data-show]")) {
  button.onclick = () => {
    search.value = "";
    choose(button);
    document.querySelector("#texts").scrollIntoView();
  };
}
for (const list of lists) {
  list.more.querySelector("button").onclick = () => {
    list.limit *= 4;
    show();
  };
}
search.oninput = () => choose(chosen);
clear.onclick = () => {
  search.value = "";
  choose(null);
};
show();

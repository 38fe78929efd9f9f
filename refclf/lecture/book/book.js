"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A slider only chooses among frames that refclf computed.
for (const slider of all(".slider input")) {
  const frames = all(".frame", slider.closest(".lesson"));
  const show = () => {
    frames.forEach((frame, n) => frame.classList.toggle("shown", n === slider.valueAsNumber));
    const { setting } = frames[slider.value].dataset;
    slider.nextElementSibling.value = setting;
    slider.setAttribute("aria-valuetext", setting);
  };
  slider.addEventListener("input", show);
  show();
}

// The entries are those of index.py, and so are `words` and `closeness`.
const entries = JSON.parse(document.getElementById("index").textContent);
const box = document.getElementById("search");
const results = document.getElementById("results");

function words(text) {
  const plain = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  const stems = (plain.match(/[a-z0-9]+/g) ?? []).map((word) => word.replace(/s$/, ""));
  return stems.filter(Boolean).map((stem) => ` ${stem}`).join("");
}

function closeness([, , , names, text], query) {
  const holds = (text) => query.trim().split(" ").every((word) => text.includes(` ${word}`));
  if (names.includes(query)) return 3;
  return names.some(holds) ? 2 : Number(holds(names.join("") + text));
}

function search() {
  const query = words(box.value);
  const hits = [3, 2, 1].flatMap((rank) => entries.filter((e) => query && closeness(e, query) === rank));
  const items = hits.map(([anchor, title, kind]) => {
    const [item, link, small] = ["li", "a", "small"].map((tag) => document.createElement(tag));
    link.href = `#${anchor}`;
    small.textContent = kind;
    link.append(title, small);
    item.append(link);
    return item;
  });
  results.hidden = !box.value.trim();
  results.querySelector("ul").replaceChildren(...items);
  results.querySelector("p").textContent = hits.length ? `${hits.length} found` : "Nothing found";
}

box.addEventListener("input", search);
box.addEventListener("focus", search);
box.parentElement.addEventListener("keydown", (event) => {
  const stops = [box, ...all("a", results)];
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (move) stops[stops.indexOf(event.target) + move]?.focus();
  else if (event.key === "Enter" && event.target === box) stops[1]?.click();
  else if (event.key === "Escape") leave();
  else return;
  event.preventDefault();
});

function leave() {
  document.activeElement.blur();
  results.hidden = true;
}

const contents = document.getElementById("contents");
addEventListener("click", ({ target }) => {
  if (target.closest("#results a")) leave();
  if (target.closest("nav a")) contents.togglePopover(false);
});
for (const type of ["click", "focusin"]) {
  addEventListener(type, ({ target }) => (results.hidden ||= !target.closest("search")));
}

// Where the reader is: the last section that begins above the top of the window.
const sections = all("section");
const line = document.querySelector("header").offsetHeight + 4;
const here = () => sections.findLastIndex((section) => section.getBoundingClientRect().top < line);

function mark() {
  const link = contents.querySelector(`[href="#${sections[here()]?.id}"]`);
  const marked = contents.querySelector("[aria-current]");
  if (link === marked) return;
  marked?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "location");
  reveal();
}

function reveal() {
  const link = contents.querySelector("[aria-current]");
  if (link) contents.scrollTop = link.offsetTop - contents.clientHeight / 3;
}
contents.addEventListener("toggle", reveal);
addEventListener("scroll", mark, { passive: true });

addEventListener("keydown", (event) => {
  if (event.target.closest("search") || event.ctrlKey || event.metaKey || event.altKey) return;
  const next = sections[here() + { j: 1, k: -1 }[event.key]];
  if (event.key === "/") box.focus(), box.select();
  else if (next) location.replace(`#${next.id}`);
  else return;
  event.preventDefault();
});

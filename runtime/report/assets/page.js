"use strict";
const byId = (id) => document.getElementById(id);
const { paragraphs, programs } = JSON.parse(byId("data").textContent);
const textOf = (indices) => (indices ?? []).map((i) => paragraphs[i]).join("\n\n");
const indexOf = new Map(programs.map((program, index) => [program.id, index]));
const pageSize = 200;
let limit = pageSize;
let chosen = -1;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const link = (index) => element("a", { href: `#program-${index}` }, programs[index].id);
const badge = (status) => element("span", { className: status === "ok" ? "badge ok" : "badge" }, status);

function highlight(pre) {
  const tokens = /("""[^]*?"""|"[^"\n]*"|#.*)|\b(def|return|for|in|while|if|elif|else|and|or|not|lambda|break|continue|import|as)\b|\b(\d[\d.]*(?:e-?\d+)?)/g;
  const source = pre.textContent;
  let done = 0;
  pre.replaceChildren();
  for (const match of source.matchAll(tokens)) {
    const className = match[1] ? "prose" : match[2] ? "keyword" : "literal";
    pre.append(source.slice(done, match.index), element("span", { className }, match[0]));
    done = match.index + match[0].length;
  }
  pre.append(source.slice(done));
  return pre;
}

function matches(program, words, status) {
  if (status && program.status !== status) return false;
  if (!words) return true;
  const { id, slot, operation, origin, source, description, failure } = program;
  program.haystack ??= [id, slot, operation, origin, ...[source, description, failure].map(textOf)].join("\n").toLowerCase();
  return program.haystack.includes(words);
}

function row(index) {
  const program = programs[index];
  return element("tr", { id: `row-${index}`, className: index === chosen ? "chosen" : "", onclick: () => { location.hash = `program-${index}`; } },
    element("td", {}, link(index), program.member ? " ★" : ""),
    element("td", {}, program.slot),
    element("td", {}, program.operation),
    element("td", {}, badge(program.status)),
    element("td", { className: "number" }, program.fitness?.toFixed(4) ?? ""));
}

function showList() {
  const words = byId("search").value.trim().toLowerCase();
  const status = byId("status").value;
  const found = [...programs.keys()].filter((i) => matches(programs[i], words, status)).reverse();
  byId("rows").replaceChildren(...found.slice(0, limit).map(row));
  byId("count").textContent = `${Math.min(limit, found.length)} of ${found.length}, newest first`;
  byId("more").hidden = found.length <= limit;
}

// A parent that the run did not write, such as a base operator, is only a name.
function relatives(label, ids) {
  if (ids.length === 0) return "";
  return element("p", {}, `${label}: `, ...ids.flatMap((id, i) => [i ? ", " : "", indexOf.has(id) ? link(indexOf.get(id)) : id]));
}

function showProgram(index) {
  const program = programs[index];
  const facts = [program.slot, program.operation, `phase ${program.phase}`, program.origin, program.tokens && `${program.tokens} tokens`];
  const block = (className, indices) => element("pre", { className }, textOf(indices));
  byId("detail").replaceChildren(
    element("h3", {}, program.id, " ", badge(program.status)),
    element("p", {}, facts.filter(Boolean).join(" · ")),
    relatives("Parents", program.parents ?? []),
    relatives("Children", programs.filter((other) => other.parents?.includes(program.id)).map((child) => child.id)),
    program.failure ? block("failure", program.failure) : "",
    program.description ? element("p", {}, textOf(program.description)) : "",
    ...(program.turns ?? []).map((turn) => element("details", {}, element("summary", {}, turn.role), block("", turn.text))),
    program.source ? highlight(block("code", program.source)) : "");
  byId(`row-${chosen}`)?.classList.remove("chosen");
  byId(`row-${index}`)?.classList.add("chosen");
  chosen = index;
}

function followLink() {
  const index = Number(/^#program-(\d+)$/.exec(location.hash)?.[1]);
  if (!programs[index]) return;
  showProgram(index);
  byId("detail").scrollIntoView({ block: "nearest" });
}

document.querySelectorAll("pre.code").forEach(highlight);
byId("search").oninput = byId("status").onchange = () => { limit = pageSize; showList(); };
byId("more").onclick = () => { limit += 5 * pageSize; showList(); };
addEventListener("hashchange", followLink);
byId("lineage")?.scrollBy(1e6, 0);
showList();
const member = programs.findLastIndex((program) => program.member);
showProgram(member < 0 ? programs.length - 1 : member);
followLink();

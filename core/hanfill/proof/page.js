// Everything from the font or the engine reaches the page as a text node or a number, never as markup.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { em, kind } = data;
const { advance, middle } = data.frame;
const LANGUAGES = { SC: "zh-Hans", TC: "zh-Hant", HK: "zh-HK", JP: "ja", KR: "ko" };
const STATUSES = { flag: "Flagged", pass: "Passed", skip: "Skipped" };
const CELL_MARGIN = 28, CELL_FOOT = 48, TEXT_SAMPLE = 90;

// Outlines, as page.py packs them. Each is unpacked when it is shown.

const packed = atob($("outlines").textContent);
const bytes = new Uint8Array(packed.length);
for (let at = 0; at < bytes.length; at++) bytes[at] = packed.charCodeAt(at);
const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
const steps = new Int16Array(await new Response(inflated).arrayBuffer());
const starts = [0];
for (const size of data.sizes) starts.push(starts.at(-1) + 2 * size);

function contours(shape) {
  const found = [], scale = em / data.grid;
  let contour = [], x = 0, y = 0;
  for (let at = starts[shape]; at < starts[shape + 1]; at += 2) {
    x += steps[at] >> 1;
    y += steps[at + 1] >> 1;
    contour.push({ place: `${x * scale} ${-y * scale}`, onCurve: steps[at] & 1 });
    if (steps[at + 1] & 1) {
      found.push([...contour, contour[0]]);
      contour = [];
    }
  }
  return found;
}

// Path data: each point after the command that `command` gives it, knowing the point before.
const pathOf = (shape, command) =>
  contours(shape).map((points) => points.map((point, n) => (n ? command(points[n - 1], point) : "M") + point.place).join("")).join("");
const curves = (before, point) => (!before.onCurve ? " " : point.onCurve ? "L" : "C");
const handles = (before, point) => (before.onCurve === point.onCurve ? "M" : "L");
const nodesOf = (shape) => contours(shape).flatMap((points) => points.slice(1)).filter((point) => point.onCurve).map((point) => `M${point.place}h0`).join("");

const glyphs = data.glyphs.map((glyph, shape) => ({ findings: [], origins: [], note: "", components: "", ...glyph, shape }));
const reviewed = new Map(glyphs.map((glyph) => [glyph.char, glyph]));
const drawn = new Map([...data.drawn].map((char, n) => [char, { char, shape: glyphs.length + n }]));
const hasInk = (glyph) => data.sizes[glyph?.shape] > 0;
const unreviewed = [...drawn.values()].filter((glyph) => !reviewed.has(glyph.char));
const companions = unreviewed.length >= 8 ? unreviewed : [...drawn.values()];
const companion = (n) => companions[(n * 7919) % Math.min(companions.length, 600)];

const starred = new Set();
const GROUPS = {
  All: () => true,
  Flagged: (glyph) => glyph.status === "flag",
  Passed: (glyph) => glyph.status === "pass",
  "Invented part": (glyph) => glyph.origins.some(([, donor]) => !donor),
  Skipped: (glyph) => glyph.status === "skip",
  Starred: (glyph) => starred.has(glyph.char),
};
const state = { group: "All", donor: null, shown: [], current: null, points: false, columns: 1, rowHeight: 1 };

// Building blocks

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function toggle(pressed, onclick, ...children) {
  const button = element("button", { onclick }, ...children);
  button.setAttribute("aria-pressed", pressed);
  return button;
}

const count = (number) => element("small", {}, number.toLocaleString("en"));
const codeOf = (char) => `U+${char.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
const ink = (glyph, name = "ink") => drawing("path", { class: name, d: pathOf(glyph.shape, curves) });
const figure = (picture, caption) => element("figure", {}, picture, element("figcaption", {}, caption));
const emTop = -middle - em / 2;

function frame(size, ...layers) {
  return drawing("svg", { viewBox: `0 ${emTop} ${advance} ${em}`, width: (size * advance) / em, height: size }, ...layers);
}

function absent(char, size) {
  const stand = element("span", { className: "absent", lang: LANGUAGES[data.region] }, char);
  Object.assign(stand.style, { fontSize: `${size * 0.9}px`, minWidth: `${size / 2}px`, padding: `${size * 0.05}px` });
  return stand;
}

const picture = (glyph, size, ...layers) => (hasInk(glyph) ? frame(size, ink(glyph), ...layers) : absent(glyph.char, size));

function faults(glyph, numbered) {
  return glyph.findings.flatMap(([, box], n) => {
    if (!box) return [];
    const [left, bottom, right, top] = box, margin = em / 80;
    const place = { x: left - margin, y: -top - margin };
    const mark = drawing("rect", { class: "fault", ...place, width: right - left + 2 * margin, height: top - bottom + 2 * margin, rx: margin });
    const number = drawing("text", { class: "number", x: place.x + margin, y: place.y + em / 24, "font-size": em / 26 }, n + 1);
    return numbered ? [mark, number] : [mark];
  });
}

// The sheet of glyphs. Only the rows in sight exist.

let cells = new Map();

function cell(glyph, size) {
  const pictures = [picture(glyph, size, ...faults(glyph, false))];
  if (kind === "evaluate" && drawn.has(glyph.char)) pictures.unshift(picture(drawn.get(glyph.char), size));
  const donors = glyph.origins.slice(0, Math.max(2, size / 28)).map(([, donor]) =>
    drawn.has(donor) ? picture(drawn.get(donor), 22) : element("span", { className: "invented", title: "An invented part" }, "◌"));
  const made = element("button", { className: `cell ${glyph.status}`, title: `${glyph.char} ${codeOf(glyph.char)}`, tabIndex: -1, onclick: () => select(glyph) },
    element("span", { className: "row" }, ...pictures),
    element("span", { className: "row caption" }, ...(donors.length ? donors : [codeOf(glyph.char)])));
  made.dataset.char = glyph.char;
  return made;
}

function layOutSheet() {
  const size = $("size").valueAsNumber;
  const width = ((kind === "evaluate" ? 2 : 1) * size * advance) / em + CELL_MARGIN;
  const firstInSight = ($("glyphs").scrollTop / state.rowHeight) * state.columns;
  state.columns = Math.max(1, Math.floor($("glyphs").clientWidth / width));
  state.rowHeight = size + CELL_FOOT;
  $("sheet").style.height = `${Math.ceil(state.shown.length / state.columns) * state.rowHeight}px`;
  $("glyphs").scrollTop = (firstInSight / state.columns) * state.rowHeight;
  cells.clear();
  $("sheet").replaceChildren();
  showRows();
}

function showRows() {
  const { columns, rowHeight, shown } = state, { scrollTop, clientHeight } = $("glyphs");
  const first = Math.max(0, Math.floor(scrollTop / rowHeight) - 1) * columns;
  const end = Math.min(shown.length, (Math.ceil((scrollTop + clientHeight) / rowHeight) + 1) * columns);
  const inSight = new Map();
  for (let n = first; n < end; n++) {
    const made = cells.get(n) ?? $("sheet").appendChild(cell(shown[n], $("size").valueAsNumber));
    Object.assign(made.style, {
      left: `${((n % columns) * 100) / columns}%`, width: `${100 / columns}%`,
      top: `${Math.floor(n / columns) * rowHeight}px`, height: `${rowHeight}px`,
    });
    made.setAttribute("aria-current", shown[n] === state.current);
    made.classList.toggle("starred", starred.has(shown[n].char));
    inSight.set(n, made);
  }
  for (const [n, old] of cells) if (!inSight.has(n)) old.remove();
  cells = inSight;
}

// One glyph, large

function enlarged(glyph, ...layers) {
  const body = drawing("rect", { class: "body", y: emTop, width: advance, height: em });
  const inks = state.points
    ? [ink(glyph, "wire"), drawing("path", { class: "handles", d: pathOf(glyph.shape, handles) }), drawing("path", { class: "nodes", d: nodesOf(glyph.shape) })]
    : [ink(glyph)];
  return frame(400, body, ...inks, ...layers);
}

function largeFigures(glyph) {
  if (!hasInk(glyph)) return [];
  const large = enlarged(glyph, ...faults(glyph, true));
  if (kind !== "evaluate") return [element("figure", {}, large)];
  const real = drawn.get(glyph.char), overlay = frame(400, ink(real, "real"), ink(glyph));
  overlay.classList.add("overlay");
  return [figure(enlarged(real), "Yours"), figure(large, "hanfill’s"), figure(overlay, "Yours in red, hanfill’s in blue")];
}

function origin([component, donor]) {
  if (!donor) return figure(absent(component.length > 2 ? "〓" : component, 104), element("span", { className: "invented" }, `${component} invented`));
  const button = toggle(false, () => filter({ donor, group: "All" }), figure(picture(drawn.get(donor) ?? { char: donor }, 104), `${component} from ${donor}`));
  button.title = `Show every glyph with a part from ${donor}`;
  return button;
}

function amongDrawn(glyph, size, each) {
  const row = Array.from({ length: 2 * each + 1 }, (_, n) => (n === each ? glyph : companion(glyph.shape + size + n)));
  return element("div", { className: "row" }, ...row.filter(Boolean).map((one) => picture(one, size)));
}

function select(glyph) {
  state.current = glyph;
  $("detail").hidden = !glyph;
  showRows();
  if (!glyph) return;
  $("char").textContent = glyph.char;
  $("code").textContent = codeOf(glyph.char);
  Object.assign($("status"), { textContent: STATUSES[glyph.status], className: glyph.status });
  $("star").setAttribute("aria-pressed", starred.has(glyph.char));
  $("points").setAttribute("aria-pressed", state.points);
  $("large").replaceChildren(...largeFigures(glyph));
  $("findings").replaceChildren(...glyph.findings.map(([message]) => element("li", {}, message)));
  $("note").textContent = glyph.note;
  $("origins").replaceChildren(...glyph.origins.map(origin));
  $("context").replaceChildren(...(hasInk(glyph) ? [amongDrawn(glyph, 56, 3), amongDrawn(glyph, 28, 6), amongDrawn(glyph, 16, 11)] : []));
}

function move(by) {
  const n = Math.max(0, Math.min(state.shown.length - 1, state.shown.indexOf(state.current) + by));
  const top = Math.floor(n / state.columns) * state.rowHeight, sheet = $("glyphs");
  sheet.scrollTop = Math.min(top, Math.max(sheet.scrollTop, top + state.rowHeight - sheet.clientHeight));
  select(state.shown[n]);
}

function star() {
  if (!state.current) return;
  if (!starred.delete(state.current.char)) starred.add(state.current.char);
  $("starred").value = [...starred].join("");
  showGroups();
  select(state.current);
}

function togglePoints() {
  state.points = !state.points;
  select(state.current);
}

// Running text

function mixedText() {
  const from = Math.max(0, Math.min(state.shown.indexOf(state.current), state.shown.length - TEXT_SAMPLE));
  const sample = state.shown.slice(from, from + TEXT_SAMPLE).filter(hasInk);
  return sample.flatMap((glyph, n) => [companion(2 * n), glyph, n % 3 ? null : companion(2 * n + 1)]).filter(Boolean).map((glyph) => glyph.char);
}

function letter(char, size) {
  if (char === "\n") return element("br", {});
  const glyph = reviewed.get(char);
  if (!hasInk(glyph)) return picture(drawn.get(char) ?? { char }, size);
  const made = Object.assign(picture(glyph, size), { onclick: () => select(glyph) });
  made.dataset.char = char;
  made.classList.add(glyph.status);
  return made;
}

function setText() {
  if ($("text").hidden) return;
  const chars = $("typed").value ? [...$("typed").value] : mixedText(), size = $("size").valueAsNumber / 3;
  $("setting").replaceChildren(...[size, size / 2].map((each) => element("p", { style: `font-size: ${each}px` }, ...chars.map((char) => letter(char, each)))));
}

// Filters

// Any of the typed characters, as the glyph itself or a component at any depth.
function matcher() {
  const typed = $("search").value.replace(/(?:U\+|uni|u)?([0-9a-f]{4,5})/gi, (_, hex) => String.fromCodePoint(parseInt(hex, 16)));
  const wanted = [...typed.replace(/\s/g, "")];
  return (glyph) =>
    (!wanted.length || wanted.some((char) => glyph.components.includes(char))) &&
    (!state.donor || glyph.origins.some(([, donor]) => donor === state.donor));
}

function showGroups() {
  const matching = glyphs.filter(matcher());
  const buttons = Object.entries(GROUPS)
    .filter(([group, holds]) => group === "All" || group === state.group || glyphs.some(holds))
    .map(([group, holds]) => toggle(group === state.group, () => filter({ group }), group, count(matching.filter(holds).length)));
  if (state.donor) buttons.push(" ", toggle(true, () => filter({ donor: null }), `From ${state.donor} ×`));
  $("groups").replaceChildren(...buttons);
}

// The commonest components of the group: among the flagged, they point to the donor worth redrawing.
function showComponents(group) {
  const counts = new Map();
  for (const glyph of group) {
    const parts = glyph.origins.length ? glyph.origins.map(([component]) => component) : [...glyph.components].slice(1);
    // System fonts often lack the components beyond the BMP, so those get no button.
    for (const part of new Set(parts)) if (part.length === 1 && glyph.components.includes(part)) counts.set(part, (counts.get(part) ?? 0) + 1);
  }
  const chips = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 30).map(([part]) => {
    const chosen = $("search").value === part;
    return toggle(chosen, () => { $("search").value = chosen ? "" : part; filter(); }, part);
  });
  $("components").replaceChildren(...chips);
}

function filter(change = {}) {
  Object.assign(state, change);
  const group = glyphs.filter(GROUPS[state.group]);
  state.shown = group.filter(matcher());
  $("nothing").hidden = state.shown.length > 0;
  $("glyphs").scrollTop = 0;
  showGroups();
  showComponents(group);
  layOutSheet();
  select(state.shown.find((glyph) => glyph.char === $("search").value) ?? state.shown[0]);
  setText();
}

function showView(view) {
  for (const button of $("views").children) {
    button.setAttribute("aria-pressed", button.dataset.view === view);
    $(button.dataset.view).hidden = button.dataset.view !== view;
  }
  setText();
}

// Start

const amount = `${glyphs.length.toLocaleString("en")} ${glyphs.length === 1 ? "glyph" : "glyphs"}`;
$("about").textContent = {
  fill: `Fill of ${amount}, flags first. Under each stand its donors.`,
  check: `Check of ${amount}, flags first.`,
  evaluate: `${amount} hidden and made anew, furthest first. Yours is on the left, hanfill’s on the right.`,
}[kind];
$("name").textContent = data.name;
document.title = `${data.name} – hanfill proof`;
$("figures").append(...data.figures.map(([name, value, meaning]) =>
  element("div", {}, element("dt", {}, name), element("dd", {}, value), element("dd", {}, meaning))));
for (const han of document.querySelectorAll(".han")) han.lang = LANGUAGES[data.region];
$("typed").value = data.text;

$("glyphs").onscroll = showRows;
$("search").oninput = (event) => event.isComposing || filter();
$("search").addEventListener("compositionend", () => filter());
$("size").oninput = () => { layOutSheet(); setText(); };
$("typed").oninput = setText;
$("star").onclick = star;
$("points").onclick = togglePoints;
$("starred").onfocus = () => $("starred").select();
for (const option of ["reveal", "vertical"]) $(option).onchange = () => $("setting").classList.toggle(option, $(option).checked);
for (const button of $("views").children) button.onclick = () => showView(button.dataset.view);
document.onkeydown = (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea");
  if (typing && !event.isComposing && (event.key === "Escape" || (event.key === "Enter" && event.target === $("search")))) event.target.blur();
  const action = {
    arrowleft: () => move(-1), arrowright: () => move(1), arrowup: () => move(-state.columns), arrowdown: () => move(state.columns),
    home: () => move(-Infinity), end: () => move(Infinity), s: star, o: togglePoints, "/": () => $("search").select(),
  }[event.key.toLowerCase()];
  if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
new ResizeObserver(layOutSheet).observe($("glyphs"));
filter();
document.body.dataset.ready = "";

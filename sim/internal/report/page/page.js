"use strict";

const byId = (id) => document.getElementById(id);
const runs = JSON.parse(byId("data").textContent);
// A stretch without an event counts for no more than this while idle time is shortened.
const longestGap = 15;
let entries = [], lanes = [], chosen = null;

function element(tag, className, text) {
  const made = document.createElement(tag);
  made.className = className;
  if (text !== undefined) made.textContent = text;
  return made;
}

function clock(seconds, digits = 0) {
  const unit = 10 ** digits, whole = Math.floor(seconds * unit) / unit;
  const rest = (whole % 60).toFixed(digits).padStart(digits ? 3 + digits : 2, "0");
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

function entriesOf(run) {
  const all = run.entries.map((entry) => ({ ...entry, at: entry.atNanos / 1e9 }));
  if (run.failedAtNanos > 0) {
    all.push({ at: run.failedAtNanos / 1e9, actor: "violation", text: run.failure, violation: true });
  }
  return all.map((entry, index) => ({ ...entry, index }));
}

// layOut gives each entry its place on the axis, in percent, and returns the stretches that were shortened.
function layOut() {
  const limit = byId("compress").checked ? longestGap : Infinity;
  const idle = [];
  let position = 0, previous = 0;
  for (const entry of entries) {
    const gap = entry.at - previous;
    if (gap > limit) idle.push([position, position + limit]);
    position += Math.min(gap, limit);
    previous = entry.at;
    entry.x = position;
  }
  const scale = 100 / (position * 1.02 || 1);
  for (const entry of entries) entry.x *= scale;
  return idle.map((stretch) => stretch.map((x) => x * scale));
}

function place(node, from, to) {
  node.style.left = `${from}%`;
  if (to !== undefined) node.style.width = `${to - from}%`;
  return node;
}

function row(name, className) {
  const slash = name.indexOf("/"), label = element("div", "label"), own = element("span", "own");
  if (slash >= 0) label.append(element("span", "kind", name.slice(0, slash)));
  own.append(element("bdi", "", name.slice(slash + 1)));
  label.append(own);
  label.title = name;
  const node = element("div", className), track = element("div", "track");
  node.append(label, track);
  return { node, track };
}

function drawAxis() {
  const { node, track } = row("virtual time", "lane axis");
  const width = (byId("chart").clientWidth * 0.7) * byId("zoom").value;
  let free = 0;
  for (const entry of entries) {
    if (entry.x >= free && entry.x < 97) {
      track.append(place(element("span", "tick", clock(entry.at)), entry.x));
      free = entry.x + 7000 / width;
    }
  }
  return node;
}

function drawLane(lane) {
  const { node, track } = row(lane.name, "lane");
  node.setAttribute("role", "group");
  node.setAttribute("aria-label", lane.name);
  const phased = lane.entries.filter((entry) => entry.phase);
  phased.forEach((entry, i) => {
    if (entry.phase !== "gone") track.append(place(element("span", `bar ${entry.phase}`), entry.x, phased[i + 1]?.x ?? 100));
  });
  for (const entry of lane.entries) {
    entry.mark = place(element("button", `mark${entry.fault ? " fault" : ""}${entry.violation ? " violation" : ""}`), entry.x);
    entry.mark.tabIndex = -1;
    entry.mark.title = `${clock(entry.at, 1)} ${entry.actor}: ${entry.text}`;
    entry.mark.dataset.index = entry.index;
    track.append(entry.mark);
  }
  return node;
}

function groupByLane() {
  const byName = new Map([["steps", []]]);
  for (const entry of entries) {
    const name = entry.about ?? (entry.actor === "step" || entry.violation ? "steps" : entry.actor);
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name).push(entry);
    entry.mark = null;
  }
  const wanted = byId("filter").value.trim();
  return [...byName].filter(([name, own]) => own.length && (name === "steps" || name.includes(wanted))).map(([name, own]) => ({ name, entries: own }));
}

function draw() {
  const sheet = element("div", ""), overlay = element("div", "");
  sheet.id = "sheet";
  overlay.id = "overlay";
  sheet.style.setProperty("--zoom", byId("zoom").value);
  for (const [from, to] of layOut()) overlay.append(place(element("span", "idle"), from, to));
  for (const entry of entries) {
    if (entry.fault || entry.violation) overlay.append(place(element("span", entry.violation ? "line violation" : "line"), entry.x));
  }
  lanes = groupByLane();
  sheet.append(overlay, drawAxis());
  for (const lane of lanes) sheet.append(drawLane(lane));
  byId("chart").replaceChildren(sheet);
  const shown = entries.filter((entry) => entry.mark);
  choose(chosen?.mark ? chosen : shown.find((entry) => entry.violation) ?? shown.find((entry) => entry.fault) ?? shown[0]);
}

// choose shows an entry among its neighbours in time. Only its mark is a tab stop.
function choose(entry) {
  if (chosen?.mark) {
    chosen.mark.tabIndex = -1;
    chosen.mark.removeAttribute("aria-current");
  }
  chosen = entry;
  const lines = [element("div", "", "Click a mark. Left and right go along a lane, or with Shift through all events; up and down change lanes.")];
  if (entry) {
    entry.mark.tabIndex = 0;
    entry.mark.setAttribute("aria-current", "true");
    for (const near of entries.slice(Math.max(entry.index - 1, 0), entry.index + 3)) {
      lines.push(element("p", near === entry ? "chosen" : "", `${clock(near.at, 1)} ${near.actor}: ${near.text}`));
    }
  }
  byId("details").replaceChildren(...lines);
}

function neighbour(event) {
  const at = lanes.findIndex((lane) => lane.entries.includes(chosen));
  const along = event.shiftKey ? entries.filter((entry) => entry.mark) : lanes[at].entries;
  const nearest = (lane) => lane?.entries.reduce((a, b) => (Math.abs(b.x - chosen.x) < Math.abs(a.x - chosen.x) ? b : a));
  switch (event.key) {
    case "ArrowLeft": return along[along.indexOf(chosen) - 1] ?? chosen;
    case "ArrowRight": return along[along.indexOf(chosen) + 1] ?? chosen;
    case "ArrowUp": return nearest(lanes[at - 1]) ?? chosen;
    case "ArrowDown": return nearest(lanes[at + 1]) ?? chosen;
    case "Home": return along[0];
    case "End": return along.at(-1);
  }
  return null;
}

function show(run) {
  document.title = `${run.name} · simrun`;
  byId("verdict").textContent = byId("verdict").className = run.verdict;
  byId("name").textContent = run.name;
  byId("about").textContent = run.about;
  byId("failure").textContent = run.replay ? `${run.failure} (replay with: ${run.replay})` : run.failure;
  entries = entriesOf(run);
  chosen = null;
  draw();
}

byId("chart").addEventListener("click", (event) => {
  if (event.target.dataset.index) choose(entries[event.target.dataset.index]);
});
byId("chart").addEventListener("keydown", (event) => {
  const next = event.target.dataset.index && neighbour(event);
  if (next) {
    event.preventDefault();
    choose(next);
    next.mark.focus();
  }
});
for (const id of ["filter", "zoom", "compress"]) byId(id).addEventListener("input", draw);
byId("runs").append(...runs.map((run) => new Option(run.verdict === "PASS" ? run.name : `${run.verdict} ${run.name}`)));
byId("runs").addEventListener("change", () => show(runs[byId("runs").selectedIndex]));
byId("runs").selectedIndex = Math.max(runs.findIndex((run) => run.verdict === "FAIL"), 0);
byId("chooser").hidden = runs.length < 2;
show(runs[byId("runs").selectedIndex]);

// The page's table of tasks. After a change, "go generate" compiles this to page.js.

export {};

interface Run {
  details: [heading: string, text: string][];
  log?: string;
}

interface Cell {
  outcome: string;
  solved?: boolean;
  cpu: number;
  runs?: Run[];
}

interface Task {
  name: string;
  label: string;
  disputed: boolean;
  cells: Cell[];
}

function find<E extends Element>(selector: string, kind: new () => E): E {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

const pageSize = 200;
const tasks = JSON.parse(find("#data", HTMLElement).textContent) as Task[];
const headers = Array.from(document.querySelectorAll<HTMLElement>("#tasks th"));
const search = find("#search", HTMLInputElement);
const kind = find("#kind", HTMLSelectElement);
const more = find("#more", HTMLButtonElement);
let shown = pageSize;
/** The column by which the table is sorted, from 1. It is negative for a descending order, and 0 for none. */
let sorting = 0;

const solvers = (task: Task): number => task.cells.filter((cell) => cell.solved).length;

const kinds: [string, (task: Task) => boolean][] = [
  ["All tasks", () => true],
  ["Disagreements", (task) => task.disputed],
  ["Solved by some, not all", (task) => solvers(task) > 0 && solvers(task) < task.cells.length],
  ["Solved by none", (task) => solvers(task) === 0],
];
headers.slice(2).forEach((header, i) => {
  kinds.push([`Solved only by ${header.textContent}`, (task) => solvers(task) === 1 && task.cells[i]?.solved === true]);
  kinds.push([`Not solved by ${header.textContent}`, (task) => task.cells[i]?.solved !== true]);
});

const order = (a: string, b: string): number => Number(a > b) - Number(a < b);

// A configuration's column ranks its answers by time, and then the other outcomes.
function compare(column: number, a: Task, b: Task): number {
  const [x, y] = [a.cells[column - 2], b.cells[column - 2]];
  if (x === undefined || y === undefined) return column === 0 ? order(a.name, b.name) : order(a.label, b.label);
  return Number(!x.solved) - Number(!y.solved) || (x.solved ? 0 : order(x.outcome, y.outcome)) || x.cpu - y.cpu;
}

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...content: (Node | string)[]): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

function showRuns(title: string, runs: Run[]): void {
  find("#run-title", HTMLElement).textContent = title;
  find("#repeats", HTMLElement).replaceChildren(...runs.flatMap(({ details, log }, i) => [
    runs.length > 1 ? element("h3", `Repeat ${i + 1}`) : "",
    element("dl",
      ...details.flatMap(([heading, text]) => [element("dt", heading), element("dd", text)]),
      element("dt", "Log"),
      element("dd", log ? Object.assign(element("a", "What the run printed"), { href: log }) : "It was not found beside the results file.")),
  ]));
  find("#run", HTMLDialogElement).showModal();
}

function row(task: Task): HTMLTableRowElement {
  const tr = document.createElement("tr");
  tr.insertCell().textContent = task.name;
  tr.insertCell().textContent = task.label;
  for (const [i, cell] of task.cells.entries()) {
    const td = tr.insertCell();
    if (cell.outcome === "") continue;
    const opener = element("button", cell.outcome, " ", element("small", `${cell.cpu.toFixed(2)} s`));
    opener.addEventListener("click", () => showRuns(`${task.name} with ${headers[i + 2]?.textContent ?? ""}`, cell.runs ?? []));
    td.append(opener);
    td.dataset.outcome = cell.outcome;
  }
  return tr;
}

function draw(): void {
  const words = search.value.toLowerCase().split(/\s+/);
  const matching = tasks.filter((task) => {
    const text = [task.name, ...task.cells.map((cell) => cell.outcome)].join(" ").toLowerCase();
    return kinds[kind.selectedIndex]?.[1](task) && words.every((word) => text.includes(word));
  });
  const [column, sign] = [Math.abs(sorting) - 1, Math.sign(sorting)];
  matching.sort((a, b) => (sorting === 0 ? Number(b.disputed) - Number(a.disputed) : sign * compare(column, a, b)));
  headers.forEach((header, i) => (header.ariaSort = i !== column ? null : sign > 0 ? "ascending" : "descending"));
  find("#tasks tbody", HTMLElement).replaceChildren(...matching.slice(0, shown).map(row));
  find("#count", HTMLElement).textContent = `${matching.length} of ${tasks.length} tasks`;
  more.hidden = matching.length <= shown;
}

// The address holds the view, so that Back, a reload and a link all show the same controls and the same table.

function restore(): void {
  const view = new URLSearchParams(location.hash.slice(1));
  search.value = view.get("filter") ?? "";
  kind.selectedIndex = Math.max(kinds.findIndex(([name]) => name === view.get("tasks")), 0);
  sorting = Number(view.get("sort")) || 0;
  shown = Math.max(Number(view.get("rows")) || 0, pageSize);
  draw();
}

function change(rows: number): void {
  shown = rows;
  draw();
  history.replaceState(null, "", `#${new URLSearchParams({ filter: search.value, tasks: kind.value, sort: String(sorting), rows: String(shown) }).toString()}`);
}

headers.forEach((header, i) => {
  header.addEventListener("click", () => {
    sorting = sorting === i + 1 ? -sorting : i + 1;
    change(shown);
  });
});
for (const control of [search, kind]) control.addEventListener("input", () => change(pageSize));
more.addEventListener("click", () => change(2 * shown));
kind.append(...kinds.map(([name]) => new Option(name, name)));
addEventListener("hashchange", restore);
restore();

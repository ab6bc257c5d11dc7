function find(selector, kind) {
    const element = document.querySelector(selector);
    if (!(element instanceof kind))
        throw new Error(`the page has no ${selector}`);
    return element;
}
const pageSize = 200;
const tasks = JSON.parse(find("#data", HTMLElement).textContent);
const headers = Array.from(document.querySelectorAll("#tasks th"));
const search = find("#search", HTMLInputElement);
const kind = find("#kind", HTMLSelectElement);
const more = find("#more", HTMLButtonElement);
let shown = pageSize;
let sorting = 0;
const solvers = (task) => task.cells.filter((cell) => cell.solved).length;
const kinds = [
    ["All tasks", () => true],
    ["Disagreements", (task) => task.disputed],
    ["Solved by some, not all", (task) => solvers(task) > 0 && solvers(task) < task.cells.length],
    ["Solved by none", (task) => solvers(task) === 0],
];
headers.slice(2).forEach((header, i) => {
    kinds.push([`Solved only by ${header.textContent}`, (task) => solvers(task) === 1 && task.cells[i]?.solved === true]);
    kinds.push([`Not solved by ${header.textContent}`, (task) => task.cells[i]?.solved !== true]);
});
const order = (a, b) => Number(a > b) - Number(a < b);
function compare(column, a, b) {
    const [x, y] = [a.cells[column - 2], b.cells[column - 2]];
    if (x === undefined || y === undefined)
        return column === 0 ? order(a.name, b.name) : order(a.label, b.label);
    return Number(!x.solved) - Number(!y.solved) || (x.solved ? 0 : order(x.outcome, y.outcome)) || x.cpu - y.cpu;
}
function element(tag, ...content) {
    const made = document.createElement(tag);
    made.append(...content);
    return made;
}
function showRuns(title, runs) {
    find("#run-title", HTMLElement).textContent = title;
    find("#repeats", HTMLElement).replaceChildren(...runs.flatMap(({ details, log }, i) => [
        runs.length > 1 ? element("h3", `Repeat ${i + 1}`) : "",
        element("dl", ...details.flatMap(([heading, text]) => [element("dt", heading), element("dd", text)]), element("dt", "Log"), element("dd", log ? Object.assign(element("a", "What the run printed"), { href: log }) : "It was not found beside the results file.")),
    ]));
    find("#run", HTMLDialogElement).showModal();
}
function row(task) {
    const tr = document.createElement("tr");
    tr.insertCell().textContent = task.name;
    tr.insertCell().textContent = task.label;
    for (const [i, cell] of task.cells.entries()) {
        const td = tr.insertCell();
        if (cell.outcome === "")
            continue;
        const opener = element("button", cell.outcome, " ", element("small", `${cell.cpu.toFixed(2)} s`));
        opener.addEventListener("click", () => showRuns(`${task.name} with ${headers[i + 2]?.textContent ?? ""}`, cell.runs ?? []));
        td.append(opener);
        td.dataset.outcome = cell.outcome;
    }
    return tr;
}
function draw() {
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
function restore() {
    const view = new URLSearchParams(location.hash.slice(1));
    search.value = view.get("filter") ?? "";
    kind.selectedIndex = Math.max(kinds.findIndex(([name]) => name === view.get("tasks")), 0);
    sorting = Number(view.get("sort")) || 0;
    shown = Math.max(Number(view.get("rows")) || 0, pageSize);
    draw();
}
function change(rows) {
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
for (const control of [search, kind])
    control.addEventListener("input", () => change(pageSize));
more.addEventListener("click", () => change(2 * shown));
kind.append(...kinds.map(([name]) => new Option(name, name)));
addEventListener("hashchange", restore);
restore();
export {};

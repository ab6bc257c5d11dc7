import { button, h } from "./dom";

/** Steps a second. */
const speeds = [2, 8, 32, 128];

/** Controls that step, play and scrub through the positions 0 to `last`. */
export class Player {
  readonly element: HTMLElement;
  private readonly slider = h("input", { type: "range", min: "0", ariaLabel: "Position", oninput: () => this.jump(this.position) });
  private readonly counter = h("output");
  private readonly toggle = button("Play", () => (this.timer ? this.pause() : this.play()));
  private readonly speed = h("select", { ariaLabel: "Speed" }, speeds.map((n) => h("option", { value: String(n) }, `${n}/s`)));
  private timer = 0;

  constructor(
    private readonly last: number,
    private readonly draw: (position: number) => void,
  ) {
    this.slider.max = String(last);
    this.slider.value = "0";
    this.toggle.className = "primary";
    this.element = h("div", { className: "bar player" },
      button("Back", () => this.jump(this.position - 1)),
      button("Step", () => this.jump(this.position + 1)),
      this.toggle, this.speed, this.slider, this.counter);
  }

  get position(): number {
    return this.slider.valueAsNumber;
  }

  /** Adds a button that goes to the next of some positions, or back to the first. */
  addStops(label: string, title: string, stops: number[]): void {
    const [first] = stops;
    if (first !== undefined) this.toggle.before(button(label, () => this.jump(stops.find((stop) => stop > this.position) ?? first), title));
  }

  /** Stops playing and draws a position. */
  jump(position: number): void {
    this.pause();
    this.go(position);
  }

  redraw(): void {
    this.draw(this.position);
  }

  pause(): void {
    clearTimeout(this.timer);
    [this.timer, this.toggle.textContent] = [0, "Play"];
  }

  private play(): void {
    this.toggle.textContent = "Pause";
    this.go(this.position === this.last ? 0 : this.position + 1);
    if (this.position === this.last) this.pause();
    else this.timer = window.setTimeout(() => this.play(), 1000 / Number(this.speed.value));
  }

  private go(position: number): void {
    this.slider.valueAsNumber = position;
    this.counter.value = `${this.position + 1} / ${this.last + 1}`;
    this.draw(this.position);
  }
}

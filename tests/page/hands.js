// Two ways to work a playground without a mouse. Each fails on a control that its user could not reach or see.
import assert from "node:assert/strict";

/** Whether a press in the middle of a control would land on it or its label. */
const isUncovered = (control) => {
  const { left, top, width, height } = control.getBoundingClientRect();
  const found = control.getRootNode().elementFromPoint(left + width / 2, top + height / 2);
  return (control.closest("label") ?? control).contains(found);
};

export class Keyboard {
  static screen = { width: 1366, height: 768 };

  constructor(playground) {
    this.playground = playground;
    this.keys = playground.tab.keyboard;
  }

  /** Tabs toward a control. Every stop on the way must show that it has the focus. */
  async reach(control) {
    const look = (control) => {
      const focused = control.getRootNode().activeElement;
      const isRinged = (element) => element && getComputedStyle(element).outlineStyle !== "none";
      return {
        // Arrow keys move within a row of tabs.
        arrived: focused === control || (control.role === "tab" && focused?.role === "tab"),
        isBehind: Boolean(focused?.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING),
        unmarked: focused?.tabIndex >= 0 && !isRinged(focused.closest(".picker") ?? focused) ? focused.outerHTML : null,
      };
    };
    for (let stops = 0; ; stops++) {
      const { arrived, isBehind, unmarked } = await control.evaluate(look);
      if (stops > 0) assert.equal(unmarked, null);
      if (arrived) break;
      assert.ok(stops < 80, "The control is not in the tab order");
      if (isBehind) await this.keys.down("Shift");
      await this.keys.press("Tab");
      if (isBehind) await this.keys.up("Shift");
    }
    await this.playground.until(() => control.evaluate(isUncovered), "the focus to be in view");
  }

  async press(name) {
    const control = await this.playground.control(name);
    await this.reach(control);
    if (await control.evaluate(({ role }) => role !== "tab")) return this.keys.press(" ");
    await this.playground.until(async () => (await control.evaluate((tab) => tab.ariaSelected === "true")) || this.keys.press("ArrowRight"), name);
  }

  async type(name, text) {
    await this.reach(await this.playground.control(name));
    await this.keys.down("Control");
    await this.keys.press("a");
    await this.keys.up("Control");
    await this.keys.type(text);
  }

  async choose(name, option) {
    await this.reach(await this.playground.control(name));
    await this.playground.until(async () => (await this.playground.value(name)) === option || this.keys.press("ArrowDown"), option);
  }
}

export class Finger {
  static screen = { width: 375, height: 667, hasTouch: true };

  constructor(playground) {
    this.playground = playground;
  }

  async reach(control) {
    await control.evaluate((control) => control.scrollIntoView({ block: "center" }));
    const [size, overflow] = await control.evaluate((control) => {
      const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
      return [Math.min(width, height), document.documentElement.scrollWidth - innerWidth];
    });
    assert.ok(size >= 24, `A target of ${size} px`);
    assert.ok(overflow <= 0, `The page is ${overflow} px too wide`);
    assert.ok(await control.evaluate(isUncovered), "Something covers the control");
  }

  async press(name) {
    const control = await this.playground.control(name);
    await this.reach(control);
    await control.evaluate((control) => {
      window.tapped = false;
      control.addEventListener("click", () => (window.tapped = true), { once: true });
    });
    await control.tap();
    // A browser sends the click a little after the touch.
    await this.playground.until(() => this.playground.tab.evaluate(() => window.tapped), `a tap on ${name}`);
  }

  async type(name, text) {
    await this.press(name);
    await this.playground.type(name, text);
  }

  /** The list that a tap opens is the system's, and cannot be driven. */
  async choose(name, option) {
    await this.reach(await this.playground.control(name));
    await this.playground.choose(name, option);
  }
}

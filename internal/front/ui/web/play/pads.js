// The buttons that are held, from the keyboard, the pad on the screen, and gamepads.

// Keys are named by their physical position, so that other keyboard layouts use the same two rows.
const KEYS = {
  ArrowUp: "Up", ArrowDown: "Down", ArrowLeft: "Left", ArrowRight: "Right",
  KeyZ: "A", KeyX: "B", KeyC: "C", KeyA: "X", KeyS: "Y", KeyD: "Z", Enter: "Start", KeyM: "Mode",
};
// Gamepad buttons are named by their number in the browser's standard layout.
const GAMEPAD = { 2: "A", 0: "B", 1: "C", 4: "X", 3: "Y", 5: "Z", 9: "Start", 8: "Mode", 12: "Up", 13: "Down", 14: "Left", 15: "Right" };

class Pads {
  #held = new Map(); // pad 1's buttons, by the key or the finger that holds them
  #tapped = new Set();

  hold(holder, buttons) {
    this.#held.set(holder, buttons);
    for (const button of buttons) this.#tapped.add(button);
    this.#show();
  }

  release(holder) {
    this.#held.delete(holder);
    this.#show();
  }

  releaseAll() {
    this.#held.clear();
    this.#show();
  }

  // Returns each pad's buttons as bits. A button that went down and up since the last call still counts once.
  read({ pads, buttons }) {
    const gamepads = [...navigator.getGamepads?.() ?? []].filter(Boolean);
    const held = Array.from({ length: pads }, (_, i) => Pads.#buttonsOf(gamepads[i]));
    held[0].push(...[...this.#held.values()].flat(), ...this.#tapped);
    this.#tapped.clear();
    return held.map((names) => names.reduce((all, name) => all | 1 << buttons.indexOf(name), 0));
  }

  static #buttonsOf(gamepad) {
    const TILT = 0.5, [x = 0, y = 0] = gamepad?.axes ?? [];
    const stick = [x < -TILT && "Left", x > TILT && "Right", y < -TILT && "Up", y > TILT && "Down"];
    return [...stick, ...(gamepad?.buttons ?? []).map((button, i) => button.pressed && GAMEPAD[i])].filter(Boolean);
  }

  #show() {
    const held = [...this.#held.values()].flat();
    for (const button of $$("#touch-pad button")) button.classList.toggle("held", held.includes(button.dataset.button));
  }

  // Makes the pad on the screen work. A finger may slide from one button to another, and holds two in a corner of the cross.
  attachTouchPad() {
    for (const group of $$("#touch-pad > div")) {
      const follow = (event) => this.hold(event.pointerId, Pads.#buttonsAt(group, event));
      group.onpointerdown = (event) => {
        event.preventDefault(); // The focus stays on the screen.
        group.setPointerCapture(event.pointerId);
        follow(event);
      };
      group.onpointermove = (event) => group.hasPointerCapture(event.pointerId) && follow(event);
      group.onlostpointercapture = (event) => this.release(event.pointerId);
      group.oncontextmenu = (event) => event.preventDefault();
    }
    for (const button of $$("#touch-pad button")) button.tabIndex = -1; // The keyboard has keys for them.
  }

  static #buttonsAt(group, { clientX, clientY }) {
    if (!group.matches(".cross")) return [document.elementFromPoint(clientX, clientY)?.dataset.button].filter(Boolean);
    const box = group.getBoundingClientRect(), x = 3 * (clientX - box.left) / box.width, y = 3 * (clientY - box.top) / box.height;
    return [x < 1 && "Left", x > 2 && "Right", y < 1 && "Up", y > 2 && "Down"].filter(Boolean);
  }
}

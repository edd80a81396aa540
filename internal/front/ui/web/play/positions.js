// A folder of kept positions, as cards. Play and Measure each have one.

// How often the page has changed each folder. A measurement from one is out of date after that.
const positionEdits = new Map();

function notePositionEdit(folder) {
  positionEdits.set(folder, (positionEdits.get(folder) ?? 0) + 1);
  announce("positions");
}

// Whether Measure can start from a position, as far as its file tells.
const isFairPosition = (position) => !position.problem && !position.crash && !position.reached_on;

class PositionList {
  static #AT_A_TIME = 24;

  #element;
  #options;
  #messages = el("div", { role: "status" });
  #body = el("div");
  #pictures = new Map();
  #shown = PositionList.#AT_A_TIME;
  #listed = { folder: "", positions: [], removed: [] };
  #requests = 0;
  #isRemovedOpen = false;

  // options has folder(), and summary(positions) for the line above the cards. Play gives onPlay(position).
  // Measure gives forMeasure, which puts the positions that it leaves out first, and marks them.
  constructor(element, options) {
    this.#element = element;
    this.#options = options;
    element.classList.add("positions");
    element.append(this.#messages, this.#body);
    const panel = element.closest("[role=tabpanel]");
    panel.addEventListener("shown", () => this.refresh());
    addEventListener("focus", () => panel.hidden || this.refresh()); // Another program may have changed the folder.
  }

  async refresh() {
    const mine = ++this.#requests, folder = this.#options.folder();
    let listed, refusal = [];
    try {
      listed = { folder, ...await ask("play/positions", { folder, dump: chosen.info?.sha1 }) };
    } catch (error) {
      [listed, refusal] = [{ folder, positions: [], removed: [] }, problems(error)];
    }
    if (mine !== this.#requests) return;
    if (folder !== this.#listed.folder) {
      this.#messages.replaceChildren();
      this.#pictures.clear();
      this.#shown = PositionList.#AT_A_TIME;
    }
    if (refusal.length) this.#messages.replaceChildren(...refusal);
    // Drawing the same list again would take away the focus, and a name that is being typed.
    if (this.#body.hasChildNodes() && JSON.stringify(listed) === JSON.stringify(this.#listed)) return;
    this.#listed = listed;
    this.#draw();
  }

  #draw() {
    const { positions, removed } = this.#listed;
    const ordered = this.#options.forMeasure ? positions.toSorted((a, b) => isFairPosition(a) - isFairPosition(b)) : positions;
    const more = () => {
      const first = ordered[this.#shown];
      this.#shown += PositionList.#AT_A_TIME;
      this.#draw();
      this.#focus(first.file);
    };
    this.#body.replaceChildren(el("div", {},
      el("p", { className: "summary" }, this.#options.summary(positions)),
      el("ul", { className: "cards" }, ordered.slice(0, this.#shown).map((position) => this.#card(position))),
      ordered.length > this.#shown && el("button", { type: "button", className: "more", onclick: more }, "Show more"),
      removed.length > 0 && this.#removedList(removed)));
  }

  #removedList(removed) {
    const ontoggle = (event) => { this.#isRemovedOpen = event.target.open; };
    return el("details", { className: "removed", open: this.#isRemovedOpen, ontoggle }, el("summary", {}, `Removed (${removed.length})`),
      el("ul", {}, removed.map(({ file, name }) => el("li", {}, name, this.#button("Put back", name, () => this.#restore(file))))));
  }

  #button(text, name, onclick) {
    return el("button", { type: "button", className: text.toLowerCase().replace(" ", "-"), ariaLabel: `${text}: ${name}`, onclick }, text);
  }

  #card(position) {
    const { file, name, problem, kept } = position, { onPlay, forMeasure } = this.#options;
    const card = el("li", { className: "position" + (problem || position.crash ? " bad" : forMeasure && position.reached_on ? " unfair" : "") },
      problem ? el("div", { className: "picture" }, "Cannot be used") : this.#picture(position),
      el("h3", {}, name),
      el("p", { className: "soft" }, new Date(kept).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
      el("p", { className: "about" }, PositionList.#about(position, forMeasure)),
      el("div", { className: "actions" },
        !problem && onPlay && this.#button("Play", name, () => onPlay(position)),
        this.#button("Rename", name, () => this.#startRenaming(card, position)),
        this.#button("Remove", name, () => this.#remove(position))));
    card.dataset.file = file;
    return card;
  }

  static #about({ problem, crash, reached_on, recorded }, forMeasure) {
    if (problem) return problem[0].toUpperCase() + problem.slice(1) + ".";
    if (crash) return `The game had crashed: ${crash}.`;
    if (reached_on) return `Reached on ${reached_on}${forMeasure ? ", so it is left out" : ""}.`;
    return recorded || !forMeasure ? "" : "It is not known whether mods were played up to it.";
  }

  #picture({ file, name, kept }) {
    const image = el("img", { className: "picture", alt: "The screen at " + name }), key = file + kept;
    if (!this.#pictures.has(key)) this.#pictures.set(key, ask("play/picture", { folder: this.#listed.folder, file }).catch(() => ""));
    this.#pictures.get(key).then((png) => { if (png) image.src = "data:image/png;base64," + png; });
    return image;
  }

  #focus(file, button = "button") {
    const card = $$(".position", this.#element).find((each) => each.dataset.file === file);
    (card ? $(button, card) : $("button", this.#element))?.focus();
  }

  // Does something to a file, lists the folder again, and returns the file's new name. It throws what went wrong.
  async #change(action, request) {
    this.#messages.replaceChildren();
    const { folder } = this.#listed, file = await ask("play/" + action, { folder, ...request });
    notePositionEdit(folder);
    await this.refresh();
    return file;
  }

  async #fail(error) {
    await this.refresh();
    this.#messages.replaceChildren(...problems(error));
  }

  #startRenaming(card, position) {
    const input = el("input", { value: position.name, ariaLabel: "New name for " + position.name }), refusal = el("div", { role: "alert" });
    const cancel = () => {
      card.replaceWith(this.#card(position));
      this.#focus(position.file, ".rename");
    };
    const rename = () => input.value.trim() === position.name ? cancel() : this.#change("rename", { file: position.file, name: input.value })
      .then((file) => this.#focus(file, ".rename"), (error) => refusal.replaceChildren(...problems(error)));
    input.onkeydown = (event) => {
      const action = event.isComposing ? null : { Enter: rename, Escape: cancel }[event.key];
      if (!action) return;
      event.preventDefault(); // The list may be inside a form.
      action();
    };
    $("h3", card).replaceWith(input, refusal);
    $(".actions", card).replaceChildren(this.#button("Rename", position.name, rename), this.#button("Cancel", position.name, cancel));
    input.focus();
    input.select();
  }

  #remove({ file, name }) {
    this.#change("remove", { file }).then((removed) => {
      const undo = this.#button("Undo", name, () => this.#restore(removed));
      this.#messages.replaceChildren(message({ severity: "done", text: `Removed ${name}.` }, undo));
      undo.focus();
    }, (error) => this.#fail(error));
  }

  #restore(file) {
    this.#change("restore", { file }).then((restored) => this.#focus(restored), (error) => this.#fail(error));
  }
}

// A long list of places in the listing, which romgraft sends a part at a time.

class PlaceList {
  #element;
  #onChoose;
  #requests = 0;

  constructor(element, onChoose) {
    this.#element = element;
    this.#onChoose = onChoose;
    // The list is one stop for Tab, and the arrow keys move through it.
    element.onkeydown = (event) => {
      const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
      if (!next) return;
      event.preventDefault();
      next.focus();
    };
    element.addEventListener("focusin", (event) => {
      for (const button of $$("button", element)) button.tabIndex = button === event.target ? 0 : -1;
    });
  }

  clear() {
    this.#requests++;
    this.#element.replaceChildren();
  }

  // Shows the places that fetch(from) gives, or the words for none. Returns the first answer, unless another call has overtaken it.
  async show(fetch, none, from = 0) {
    const mine = ++this.#requests;
    let list;
    try {
      list = await fetch(from);
    } catch (error) {
      if (mine === this.#requests) this.#element.replaceChildren(...problems(error));
      return;
    }
    if (mine !== this.#requests) return;
    const rows = list.places.map((place) => PlaceList.#row(place.name, place.detail, () => this.#onChoose(place)));
    const shown = from + rows.length;
    if (shown < list.total) rows.push(PlaceList.#row("Show more", `${list.total - shown} left`, () => this.show(fetch, none, shown)));
    if (from > 0) {
      this.#element.lastChild.replaceWith(...rows);
      rows[0].focus();
    } else if (rows.length) {
      rows[0].tabIndex = 0;
      this.#element.replaceChildren(...rows);
      this.#element.scrollTop = 0;
    } else {
      this.#element.replaceChildren(el("p", { className: "soft" }, none));
    }
    return list;
  }

  static #row(name, detail, onclick) {
    return el("button", { tabIndex: -1, title: name, onclick }, el("span", {}, name), el("span", { className: "soft" }, detail));
  }
}

// The Listing tab: the program's source, a page at a time, with links.
{
  const lines = $("#listing-lines"), files = $("#listing-file");
  // A place is { file, at } or { file, where }. Those in the history also have the line and the scroll position that were left.
  const listing = { isOpen: false, edits: 0, page: null, back: [], forward: [], requests: 0, functionsOf: null };
  const references = new PlaceList($("#listing-references"), ({ file, at }) => visit({ file, at, isStatement: true }, { keepReferences: true }));
  const functions = new PlaceList($("#listing-functions"), ({ file, at }) => visit({ file, at }));

  const hex = (address) => address.toString(16).toUpperCase().padStart(6, "0");
  const askListing = (what, request) => ask("listing/" + what, { ...game(), ...request });
  const rows = () => $$(".line", lines);
  const currentRow = () => $(".current", lines);

  function link(text, place, className = "") {
    const onclick = (event) => {
      event.preventDefault();
      choose(event.target.closest(".line"));
      if (className === "label") showReferences(place.at, text.slice(0, -1), true);
      else visit(place);
    };
    return el("a", { href: "#", tabIndex: -1, className, onclick }, text);
  }

  function lineElement({ at, label, statement, comment, opens }, file) {
    const linked = (spans) => spans.map((span) => span.import ? link(span.text, { file: "", where: span.text })
      : span.to === undefined ? span.text : link(span.text, { file, at: span.to }));
    return el("div", { className: "line" + (opens ? " opens" : "") },
      el("span", { className: "address" }, statement && hex(at)),
      label && link(label + ":", { at }, "label"),
      statement && el("span", { className: "statement" }, "  ", linked(statement), "  "),
      comment && el("span", { className: "comment" }, linked(comment)));
  }

  function choose(row) {
    currentRow()?.classList.remove("current");
    row?.classList.add("current");
  }

  // The line for an address is its label if it has one, and otherwise the statement that holds it. A reference is always a statement.
  function lineOf({ lines: all, at }, isStatement) {
    const label = isStatement ? -1 : all.findIndex((line) => line.label && line.at === at);
    return label >= 0 ? label : all.findLastIndex((line) => line.statement && line.at <= at);
  }

  function draw(page, { isStatement, line = lineOf(page, isStatement), scroll }) {
    listing.page = page;
    lines.replaceChildren(el("div", {}, page.lines.map((each) => lineElement(each, page.file))));
    const row = rows().at(line);
    choose(row);
    lines.scrollTo(0, scroll ?? row.offsetTop - lines.clientHeight / 4);
    $("#listing-number").textContent = `page ${page.number} of ${page.count}`;
    $("#listing-previous").disabled = page.previous === null;
    $("#listing-next").disabled = page.next === null;
    files.value = page.file;
    if (listing.functionsOf !== page.file) showFunctions();
  }

  function here() {
    const line = rows().indexOf(currentRow());
    return { file: listing.page.file, at: listing.page.lines[line].at, line, scroll: lines.scrollTop };
  }

  // Shows a place. leave(here) notes the one that is left in the history.
  async function visit(place, { leave = noteVisit, keepReferences = false, focus = true } = {}) {
    const mine = ++listing.requests;
    lines.ariaBusy = true;
    let page;
    try {
      page = await askListing("page", { file: place.file, at: place.at, where: place.where });
    } catch (error) {
      if (mine === listing.requests) $("#listing-messages").replaceChildren(...problems(error));
    }
    if (mine !== listing.requests) return;
    lines.ariaBusy = false;
    if (!page) return;
    $("#listing-messages").replaceChildren();
    if (!page.lines) return showOutside(page);
    if (listing.page) leave(here());
    draw(page, place);
    showHistory();
    if (focus) lines.focus();
    const label = page.lines[rows().indexOf(currentRow())].label;
    if (label && !keepReferences) showReferences(page.at, label);
  }

  function showOutside({ file, at, name }) {
    const text = `${name ? `${name} is at ${hex(at)}, which` : hex(at)} lies outside the program's file, as variables and hardware do. What uses it is under “References”.`;
    $("#listing-messages").replaceChildren(message({ severity: "note", text }));
    showReferences(at, name || hex(at), true, file);
  }

  function noteVisit(left) {
    listing.back.push(left);
    listing.forward = [];
  }

  function step(from, to) {
    if (from.length) visit(from.at(-1), { leave: (left) => { from.pop(); to.push(left); }, keepReferences: true });
  }

  function showHistory() {
    $("#listing-back").disabled = !listing.back.length;
    $("#listing-forward").disabled = !listing.forward.length;
  }

  async function showReferences(at, name, focus = false, file = listing.page.file) {
    references.clear();
    $("#listing-references-title").textContent = "References to " + name;
    const list = await references.show((from) => askListing("references", { file, at, from }), "Nothing is known to refer to it.");
    if (list && focus) $("#listing-references button")?.focus();
  }

  async function showFunctions() {
    const file = listing.functionsOf = listing.page.file, filter = $("#listing-filter").value;
    const list = await functions.show((from) => askListing("functions", { file, filter, from }), filter ? "No function has that in its name or address." : "None was found.");
    if (list && !filter) $("#listing-summary").textContent = `${list.total} ${list.total === 1 ? "function" : "functions"}. ${list.summary}.`;
  }

  // Turning a page is not a step in the history.
  function turn(direction) {
    const at = listing.page?.[direction] ?? null;
    if (at === null) return;
    visit({ file: listing.page.file, at, ...(direction === "next" ? { line: 0, scroll: 0 } : { line: -1 }) }, { leave() {}, keepReferences: true });
  }

  function moveLine(by) {
    const all = rows(), from = all.indexOf(currentRow()), to = Math.max(0, Math.min(from + by, all.length - 1));
    if (to === from) return turn(by > 0 ? "next" : "previous");
    choose(all[to]);
    const left = lines.scrollLeft;
    all[to].scrollIntoView({ block: "nearest" });
    lines.scrollLeft = left;
  }

  // Left and Right choose among the links of a line.
  function moveLink(by) {
    const links = $$("a", currentRow());
    (links[links.indexOf(document.activeElement) + by] ?? lines).focus();
  }

  lines.onkeydown = (event) => {
    const SCREENFUL = 20;
    if (!listing.page || event.ctrlKey || event.metaKey || event.altKey) return;
    const move = (by) => () => {
      lines.focus();
      moveLine(by);
    };
    const action = {
      ArrowDown: move(1), ArrowUp: move(-1), PageDown: move(SCREENFUL), PageUp: move(-SCREENFUL),
      ArrowRight: () => moveLink(1), ArrowLeft: () => moveLink(-1),
      Enter: () => (event.target.closest("a") ?? $("a", currentRow()))?.click(),
      Escape: () => step(listing.back, listing.forward), Backspace: () => step(listing.back, listing.forward),
      g() {
        $("#listing-where").focus();
        $("#listing-where").select();
      },
    }[event.key === "G" ? "g" : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  lines.onclick = (event) => event.target.closest(".line") && choose(event.target.closest(".line"));

  $("#listing-go").onsubmit = (event) => {
    event.preventDefault();
    visit({ file: listing.page?.file, where: $("#listing-where").value });
  };
  $("#listing-back").onclick = () => step(listing.back, listing.forward);
  $("#listing-forward").onclick = () => step(listing.forward, listing.back);
  $("#listing-previous").onclick = () => turn("previous");
  $("#listing-next").onclick = () => turn("next");
  $("#listing-filter").oninput = () => listing.page && showFunctions();
  files.onchange = () => visit({ file: files.value }, { focus: false });

  // The game is mapped when the tab is first shown, and again after its pack has been edited, since that may have other names.
  async function open() {
    if (listing.isOpen && listing.edits === chosen.edits) return;
    const mine = ++listing.requests, place = listing.page ? { file: listing.page.file, at: here().at } : {};
    Object.assign(listing, { isOpen: true, edits: chosen.edits, functionsOf: null });
    if (!listing.page) lines.replaceChildren(el("p", { className: "soft" }, "Mapping the program…"));
    try {
      const programs = await askListing("open", { afresh: true });
      if (mine !== listing.requests) return;
      files.replaceChildren(...options(programs));
      files.hidden = programs.length < 2;
      await visit(place, { leave() {}, focus: false });
    } catch (error) {
      listing.isOpen = false;
      $("#listing-messages").replaceChildren(...problems(error));
    }
    if (!listing.page) lines.replaceChildren();
  }

  $("#listing").addEventListener("shown", open);
  document.addEventListener("mods", () => $("#listing").hidden || open());
  document.addEventListener("game", () => {
    Object.assign(listing, { isOpen: false, page: null, back: [], forward: [], requests: listing.requests + 1 });
    for (const part of $$("#listing-lines, #listing-messages, #listing-number, #listing-summary")) part.replaceChildren();
    for (const list of [references, functions]) list.clear();
    $("#listing-references-title").textContent = "References";
    $("#listing-filter").value = $("#listing-where").value = "";
    showHistory();
    if (chosen.info && !$("#listing").hidden) open();
  });
  offerTab("listing", () => chosen.info);
}

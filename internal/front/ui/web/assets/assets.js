// The Assets tab: the pack's assets, and those that playing finds, as pictures.
{
  const KINDS = { tilemap: "tile map" };
  let requests = 0;

  function sample({ png, text, problems: refusal }, name) {
    if (refusal) return problems(refusal);
    if (!png) return el("pre", {}, text);
    const onload = ({ target }) => target.style.setProperty("--pixels", target.naturalWidth);
    return el("div", { className: "art" }, el("img", { alt: "The picture of " + name, onload, src: "data:image/png;base64," + png }));
  }

  function copyButton(label, name, text) {
    const status = el("span", { className: "soft", role: "status" });
    const onclick = () => navigator.clipboard.writeText(text()).then(() => "Copied", () => "The browser does not allow it. Select the text instead.")
      .then((outcome) => { status.textContent = outcome; });
    return [el("button", { type: "button", className: "copy", ariaLabel: `${label}: ${name}`, onclick, onblur: () => status.replaceChildren() }, label), status];
  }

  function card(asset, ...moreActions) {
    const { name, kind, file, at, size, line, replacements = [] } = asset;
    const place = asset.size ? `, ${sizeText(size)} at $${at.toString(16).toUpperCase()}` : "";
    const enlarge = el("button", { type: "button", className: "enlarge", ariaLabel: "Enlarge: " + name, ariaPressed: false }, "Enlarge");
    const element = el("li", { className: "asset" },
      el("h3", {}, name),
      el("p", { className: "soft" }, KINDS[kind] ?? kind, place, file && " in " + file),
      sample(asset, name),
      replacements.flatMap((each) => [el("h4", {}, "With the mod " + each.mod), sample(each, `${name} in ${each.mod}`)].flat()),
      line && el("code", {}, line),
      el("div", { className: "actions" }, !asset.problems && enlarge, moreActions));
    enlarge.onclick = () => {
      enlarge.ariaPressed = element.classList.toggle("large");
      element.scrollIntoView({ block: "nearest" });
    };
    element.dataset.name = name;
    return element;
  }

  // Shows the pack's assets from the start, or adds those from an index on.
  async function showDeclared(from = 0) {
    const mine = ++requests, filter = $("#assets-filter").value, list = $("#assets-cards");
    $("#assets-declared").hidden = !chosen.pack;
    let total = 0, cards = [], refusal = [];
    try {
      if (chosen.pack) ({ total, cards } = await ask("assets/declared", { ...game(), filter, from }));
    } catch (error) {
      refusal = problems(error);
    }
    if (mine !== requests) return;
    $("#assets-messages").replaceChildren(...refusal);
    list.replaceChildren(...[...list.children].slice(0, from), ...cards.map((asset) => card(asset)));
    if (from > 0) $("button", list.children[from] ?? list)?.focus();
    $("#assets-more").hidden = list.children.length >= total;
    $("#assets-filter").hidden = !total && !filter;
    const none = filter ? "None has that in its name or kind." : "The pack describes none for this game.";
    $("#assets-count").textContent = refusal.length ? "" : total ? `${total} ${total === 1 ? "asset" : "assets"}` : none;
  }

  // A line works only together with those of its tiles and its palette.
  function linesFor(asset, all) {
    const needed = (asset.needs ?? []).flatMap((name) => linesFor(all.find((other) => other.name === name), all));
    return [...new Set([...needed, asset.line + "\n"])];
  }

  function showFound({ result, assets = [], text }) {
    if (!assets.length) return [];
    const order = ["tilemap", "tiles", "palette"], rank = (asset) => order.indexOf(asset.kind);
    const cards = assets.toSorted((a, b) => rank(a) - rank(b)).map((asset) =>
      card(asset, ...copyButton(asset.needs?.length ? "Copy with what it needs" : "Copy the line", asset.name, () => linesFor(asset, assets).join(""))));
    return [
      el("p", {}, `${assets.length} found. Of the ${result.tiles_shown} different tiles that were shown, ${result.tiles_traced} were traced to these.`),
      el("div", { className: "actions" }, copyButton("Copy all lines", "every asset that was found", () => text)),
      el("ul", { className: "asset-cards" }, cards),
    ];
  }

  const search = jobForm("assets", { ownFields: true, base: game, show: showFound });

  $("#assets-filter").oninput = () => showDeclared();
  $("#assets-more").onclick = () => showDeclared($("#assets-cards").children.length);
  $("#assets").addEventListener("shown", () => showDeclared());
  document.addEventListener("mods", () => $("#assets").hidden || showDeclared());
  document.addEventListener("game", () => {
    search.clear();
    requests++;
    $("#assets-cards").replaceChildren();
    $("#assets-filter").value = "";
    $("form[data-job=assets]").reset();
    $("form[data-job=assets]").hidden = !hasConsole();
    search.preview();
  });
  offerTab("assets", () => hasConsole() || chosen.pack);
}

// Which pack the open game is seen through: the user's own if that fits, and otherwise the bundled one.

const packs = {
  own: "", // the path of the user's own pack, as it was when the game was opened
  found: null, // what romgraft last said of the packs
  offer: null, // the one of its offers that is in use
  view: el("div", { id: "pack-choice" }),
};

const fitText = (fit) => `${fit.pack}, release ${fit.release}${fit.exact ? "" : " (a derivative)"}${fit.stand_in ? ": a stand-in, not the real game" : ""}`;
const offerKey = (offer) => offer && `${offer.name} ${offer.fit.release}`;

// The offer that the user has chosen for this game, or else the first that fits.
const preferredOffer = ({ offers }) => offers.find((offer) => offerKey(offer) === recall("dump.release")) ?? offers.find((offer) => !offer.forced);

function useOffer(offer) {
  const isOnlyOne = !offer?.forced && packs.found?.offers.filter((each) => each.name === offer?.name).length === 1;
  packs.offer = offer;
  Object.assign(chosen, { fit: offer?.fit ?? null, packName: offer?.name ?? "", pack: offer?.pack ?? null, release: offer && !isOnlyOne ? offer.fit.release : "" });
}

function announceGame() {
  announce("game");
  announce("pack");
}

function offerChoice({ offers }) {
  const select = el("select", { id: "treat-as" },
    offers.every((offer) => offer.forced) && el("option", { value: "" }, "a game without a pack"),
    offers.map((offer) => el("option", { value: offerKey(offer), selected: offerKey(offer) === offerKey(packs.offer) }, (offer.own ? "your pack " : "") + fitText(offer.fit))));
  select.onchange = () => {
    remember("dump.release", select.value);
    useOffer(preferredOffer(packs.found));
    announceGame();
    showPacks();
    $("#treat-as").focus();
  };
  return el("label", {}, "Treat it as", select);
}

function aboutOffer({ own, forced, fit, pack }) {
  const text = pack.releases.find((release) => release.name === fit.release).about || pack.about || pack.name;
  const next = forced ? ["this dump does not fit that release, so only the mods whose own guards hold will build"] : [];
  return message({ severity: forced ? "warning" : "done", text, notes: [`${own ? "your " : ""}pack ${fitText(fit)}`], next });
}

// A game that a pack does not know is no mistake, since it can still be patched and played. The digests and bytes are folded away.
const misfits = (list, severity) => list.map((why) => message({ ...why, severity, notes: undefined },
  why.notes && el("details", {}, el("summary", {}, "What was expected and found"), el("pre", {}, why.notes.join("\n")))));

// Says why the user's own pack is not in use.
function aboutOwnPack({ offers, own_problems: list, own_is_broken: isBroken }) {
  if (isBroken) return problems(list);
  if (!list || packs.offer?.own) return [];
  if (!packs.offer) return misfits(list, offers.some((offer) => offer.own) ? "warning" : "note");
  return [message({ severity: "note", text: `Your own pack is not for this game, so the pack ${packs.offer.name} is used.` })];
}

function showPacks() {
  const { found, offer } = packs, goTo = (tab, label, className = "") => el("button", { type: "button", id: "to-" + tab, className, onclick: () => showTab(tab) }, label);
  const isKnown = found.offers.some((each) => !each.own);
  const whyNone = offer || found.own_problems && !isKnown ? [] : misfits(found.why_none, isKnown ? "warning" : "note");
  packs.view.replaceChildren(...[
    offer && aboutOffer(offer), ...aboutOwnPack(found), ...whyNone,
    (found.offers.length > 1 || found.offers[0]?.forced) && offerChoice(found),
    !offer && el("p", {}, "You can still apply a patch file to it" + (hasConsole() ? ", or play it." : ".")),
    el("div", { className: "actions" }, offer && goTo("mods", "Choose mods →", "next"), hasConsole() && goTo("play", "Play →")),
  ].filter(Boolean));
}

// Takes in an edit of the user's own pack. While that cannot be read, the page keeps what it had, and the plan shows the error.
function usePackEdit(found) {
  const before = offerKey(packs.offer), keeps = found.own_is_broken && packs.offer?.own;
  packs.found = keeps ? { ...found, offers: packs.found.offers } : found;
  if (!keeps) useOffer(preferredOffer(found));
  showPacks();
  if (offerKey(packs.offer) !== before) return announceGame();
  announce("pack");
}

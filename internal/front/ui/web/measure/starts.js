// The positions that Measure starts from. Those that it would leave out come first, and each can be removed here.
{
  const folder = $("#measure [name=states]"), offer = $("#use-kept"), details = $("#measure-starts");
  const count = (n) => `${n} ${n === 1 ? "position" : "positions"}`;

  function summary(positions) {
    const unfit = positions.filter((position) => !isFairPosition(position));
    $("summary", details).textContent = count(positions.length) + (unfit.length ? `, of which ${unfit.length} will be left out` : "");
    if (unfit.length) details.open = true;
    return unfit.some((position) => position.reached_on)
      ? "What mods did before a position was kept would count for the unmodded game too. Under Play, untick “Play with these mods” and keep new ones." : "";
  }

  const list = new PositionList($("#measure-positions"), { folder: () => pathOf(folder), summary, forMeasure: true });

  async function update() {
    details.hidden = !folder.value.trim();
    offer.hidden = true;
    if (!details.hidden) return list.refresh();
    const { positions } = await ask("play/positions", { folder: pathOf($("#states")) }).catch(() => ({ positions: [] }));
    offer.hidden = !positions.length || !details.hidden;
    offer.textContent = `Use the ${count(positions.length)} kept under Play`;
  }

  offer.onclick = () => {
    setPath(folder, pathOf($("#states")));
    for (const name of ["input", "change"]) folder.dispatchEvent(new Event(name, { bubbles: true }));
    folder.focus();
  };
  folder.addEventListener("change", update);
  $("#measure").addEventListener("shown", update);
}

// Making the modded game from a finding, and naming it.

// makeGame returns {files, notes}. Each file is {name, blob}, and the game comes first. It has been read back and checked.
async function makeGame(finding, edition, build, task) {
  const { source, match } = finding, notes = [];
  let track = finding.track, game = await applyPatch(build, source, task);
  if (game.size !== build.size) throw brokenSite();
  if (track && !canHold(track, source.size, game.size)) {
    notes.push("This edition makes the disc longer, for which your raw image has no room. So you get an ISO image, without any audio tracks.");
    track = undefined;
  }
  if (track) game = await rewriteTrack(track, game, build.sectors ?? [], task);
  // To save a blob of several parts, Firefox reads all of it into memory, which no script can detect. One temporary file it only copies.
  if (navigator.userAgent.includes("Firefox/")) game = await spool(chunksOf(game, task, "Putting the game together"));
  const data = track ? (await dataOfTrack({ ...track, raw: game }, task)).slice(0, build.size) : game;
  if (!(await isContent(data, build, task, "Checking the result"))) {
    throw new Refusal("The result is not the game that the author built, so it is not offered.",
      "Load the page again, and choose your dump once more. If that does not help, tell the page’s author.");
  }
  const stem = resultStem(finding.file, edition.name), name = stem + resultExtension(finding.file, match.medium, track);
  const files = [{ name, blob: game }];
  const sheet = track && finding.sheets.map((text) => renameInSheet(text, finding.file, name)).find(Boolean);
  if (sheet) {
    files.push({ name: `${stem}.cue`, blob: new Blob([sheet]) });
    notes.push("Save the cue sheet too, and keep it in one folder with the game and any other tracks.");
  }
  if (track) notes.push("The SHA-1 is that of the data in its sectors.");
  return { files, notes };
}

// resultStem names the result after the dump and the edition, with nothing that a file system or a cue sheet would object to.
function resultStem(file, edition) {
  // File systems allow 255 bytes, and a character takes up to four.
  const clean = (text, bytes) => {
    const characters = [...text.replace(/[\p{C}\s<>:"/\\|?*]+/gu, " ").replace(/^[\s.]+/, "")].slice(0, bytes);
    while (new Blob(characters).size > bytes) characters.pop();
    return characters.join("").trim();
  };
  return `${clean(file.replace(/\.\w{1,4}$/, ""), 120) || "Game"} (${clean(edition, 80) || "modded"})`;
}

function resultExtension(file, medium, track) {
  if (medium === "disc") return track ? ".bin" : ".iso";
  return file.match(medium === "rom" ? /\.(md|gen)$/i : /\.elf$/i)?.[0] ?? ".bin";
}

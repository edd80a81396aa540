// The Check tab.

const check = jobForm("check", { base: game });

offerTab("check", () => chosen.pack);
document.addEventListener("game", () => {
  check.clear();
  check.fields.output.value = stem(chosen.image) + "-check.md";
  check.preview();
});

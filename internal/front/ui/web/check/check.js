// The Check tab.

const check = jobForm("check", { base: game, reportExtension: ".md" });

offerTab("check", () => chosen.pack);
document.addEventListener("game", check.clear);

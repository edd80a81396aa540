// The tab that applies a patch file.

const apply = jobForm("apply", { base: () => ({ image: chosen.image }), ownFields: true });

offerTab("apply", () => chosen.image);
document.addEventListener("game", () => {
  apply.clear();
  apply.fields.output.value = stem(chosen.image) + "-patched" + chosen.image.slice(stem(chosen.image).length).replace(/^\.(zip|7z)$/i, ".bin");
  apply.preview();
});

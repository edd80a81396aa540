package ui

import (
	"cmp"
	"context"

	"romgraft/internal/front/jobs"
	"romgraft/internal/image/patcher"
)

func applyTab() Tab {
	return Tab{
		Name: "apply", Title: "Apply a patch", Files: web,
		Jobs: map[string]Job{"apply": applyJob}, Routes: map[string]Route{"name": JSON(suggestPatchedName)},
	}
}

// applyJob takes its game from its own form, since a patch may be for any file.
func applyJob(c Choice) CommandLine {
	w := CommandLine{"patch", "apply", Absolute(c.Fields["image"]), Absolute(c.Fields["patch"])}.Flag("--form", c.Fields["form"])
	if c.Fields["checksum"] != "" {
		w = append(w, "--fix-checksum")
	}
	return w.Flag("-o", Absolute(c.Fields["output"]))
}

func suggestPatchedName(ctx context.Context, app *jobs.App, c Choice) (string, error) {
	form, err := patcher.ParseForm(cmp.Or(c.Fields["form"], string(patcher.AutoForm)))
	if err != nil {
		return "", err
	}
	return app.PatchedPath(ctx, patcher.ApplyRequest{Image: Absolute(c.Fields["image"]), Patches: []string{Absolute(c.Fields["patch"])}, Form: form})
}

package jobs

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
	"romgraft/internal/base/outfile"
	"romgraft/internal/front/report"
	"romgraft/internal/image/filekind"
	"romgraft/internal/mod/asset"
)

// ExtractAssets writes some assets of a game to a folder, or all that its pack describes.
func (a *App) ExtractAssets(ctx context.Context, game Game, names []string, dir string) (*report.ExtractedAssets, error) {
	target, err := a.OpenTarget(ctx, game)
	if err != nil {
		return nil, err
	}
	defer target.Image.Close()
	if len(names) == 0 {
		names = slices.Collect(maps.Keys(target.Release.Assets))
	}
	if len(names) == 0 {
		return nil, diag.Errorf("the release %s has no assets", target.Release.Name).At(target.Release.Pos).
			Commandf("describe them under [release.%s.assets]; `romgraft assets` prints such lines", target.Release.Name).
			Pagef("describe them under [release.%s.assets]", target.Release.Name)
	}
	result, reader := &report.ExtractedAssets{Written: report.Written{Outputs: []report.Output{}}}, target.Assets()
	var contents [][]byte
	var problems diag.List
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		stored, file, err := exportAsset(ctx, reader, name)
		problems.Add(err)
		if err != nil {
			continue
		}
		if m := stored.Check(); m != nil {
			m.Severity = diag.Warning
			a.Tell(m.Nextf("no mod can replace it in this image until its sha1 is the one found"))
		}
		contents = append(contents, file)
		result.Assets = append(result.Assets, report.ExtractedAsset{
			Name: name, Kind: stored.Kind, At: stored.Address(), Size: len(stored.Data), SHA1: stored.Digest(), Path: filepath.Join(dir, asset.FileName(stored.Asset)),
		})
	}
	if len(problems) > 0 && len(result.Assets) > 0 {
		problems[len(problems)-1].Nextf("or extract the other assets by naming them")
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if err := outfile.Folder(dir); err != nil {
		return nil, err
	}
	files := a.NewOutputs(target.InputFiles()...)
	defer files.Discard()
	for i, extracted := range result.Assets {
		// A mod's own files are inputs, which nothing may replace. One that is still as it was extracted needs no replacing.
		if old, err := infile.Read(extracted.Path); err == nil && bytes.Equal(old, contents[i]) {
			continue
		}
		if err := files.Bytes(filekind.Editable(), extracted.Path, contents[i]); err != nil {
			return nil, diag.From(err)[0].Nextf("or extract to another folder, or name the assets that you want")
		}
	}
	return result, Commit(ctx, files, &result.Written)
}

func exportAsset(ctx context.Context, reader *asset.Reader, name string) (*asset.Stored, []byte, error) {
	stored, err := reader.Read(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	file, err := reader.Export(ctx, stored)
	return stored, file, err
}

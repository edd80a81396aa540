package jobs

import (
	"bytes"
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
	"romgraft/internal/front/report/page"
)

// CheckReportPath refuses, before any work is done, a path that SaveReport would refuse. An empty path is ignored.
func (a *App) CheckReportPath(path string, inputs ...string) error {
	if path == "" {
		return nil
	}
	if _, err := page.FormatOf(path); err != nil {
		return diag.Usage(err)
	}
	files := a.NewOutputs(inputs...)
	defer files.Discard()
	return files.Check(ReportKind(), path)
}

// SaveReport writes a report in the format that its path names.
func (a *App) SaveReport(ctx context.Context, p *page.Page, path string, inputs ...string) (report.Written, error) {
	var text bytes.Buffer
	write, err := page.FormatOf(path)
	if err == nil {
		err = write(p, &text)
	}
	if err != nil {
		return report.Written{}, err
	}
	return a.SaveFile(ctx, ReportKind(), path, text.Bytes(), inputs...)
}

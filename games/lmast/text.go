package lmast

import (
	"context"
	"io"
	"strconv"

	"romgraft/games/lmast/messages"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
)

// Any selects all categories, or all languages.
const Any = -1

// Text lists the game's messages.
func (a Jobs) Text(ctx context.Context, imagePath string, category, language int) (*Texts, error) {
	img, err := a.OpenImage(ctx, imagePath)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	if img.Tree == nil {
		return nil, jobs.HoldsNoFiles(imagePath)
	}
	files, err := messages.Files(img.Tree)
	if err != nil {
		return nil, err
	}
	texts := &Texts{}
	for _, file := range files {
		if category != Any && file.Category != category || language != Any && int(file.Language) != language {
			continue
		}
		parsed, err := messages.Read(file.Node)
		if err != nil {
			return nil, err
		}
		for _, record := range parsed.Records {
			texts.Messages = append(texts.Messages, Text{Category: file.Category, Language: int(file.Language), ID: int(record.ID), Text: file.Language.Decode(record.Data)})
		}
	}
	if texts.Messages == nil {
		return nil, diag.Errorf("no message matches, in %s", notation.Count(len(files), "message file")).At(diag.Pos{File: imagePath}).
			Commandf("leave out --category and --lang to see all; only MBB files are read")
	}
	return texts, nil
}

// Texts is a game's messages.
type Texts struct {
	Messages []Text `json:"messages"`
}

// Text is one message.
type Text struct {
	Category int    `json:"category"`
	Language int    `json:"language"`
	ID       int    `json:"id"`
	Text     string `json:"text"`
}

// WriteText implements report.Report.
func (t *Texts) WriteText(w io.Writer) {
	table := report.Table{Align: "rrr"}
	table.Row("category", "lang", "id", "text")
	for _, m := range t.Messages {
		table.Row(strconv.Itoa(m.Category), strconv.Itoa(m.Language), strconv.Itoa(m.ID), m.Text)
	}
	table.Write(w)
}

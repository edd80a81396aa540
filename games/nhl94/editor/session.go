package editor

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
)

// Workspace says what is edited, and where.
type Workspace struct {
	ROM     []team.Team
	Room    int    // the most bytes that the ROM has free in one piece
	Dir     string // the team files; it need not be there yet
	Journal string // the file for the edits
}

// Session is a folder as it is now, with the journal's edits. It is made anew for each request, and so sees what other programs have done.
type Session struct {
	Workspace
	disk    teamfile.Contents
	journal *journal
	draft   *draft
	clashes []clash
}

// clash is an unsaved edit that no longer does what it did, because a file has been changed under it.
type clash struct {
	index int    // in the journal
	now   string // what it would do now
	err   error  // or why it cannot be made
}

// Open reads the folder and the journal.
func Open(w Workspace) (*Session, error) {
	disk, err := teamfile.ReadOrEmpty(w.Dir)
	if err != nil {
		return nil, err
	}
	j, err := readJournal(w.Journal)
	if err != nil {
		return nil, err
	}
	if j.Expected != nil && !j.fits(disk) {
		j.forgetSaved()
	}
	s := &Session{Workspace: w, disk: disk, journal: j}
	s.replay()
	return s, nil
}

func (s *Session) replay() {
	s.draft, s.clashes = newDraft(s.ROM, s.journal.start(s.disk).Parse(s.Dir)), nil
	for i, e := range s.journal.Edits[:s.journal.Done] {
		// An edit that changes nothing has been made in the file too.
		if says, err := s.draft.apply(e); err != nil || says != e.Says && says != "" {
			s.clashes = append(s.clashes, clash{i, says, err})
		}
	}
}

// commit shows and stores the journal after it has been changed.
func (s *Session) commit(ctx context.Context) error {
	s.replay()
	return s.journal.write(ctx, s.Journal)
}

// Do makes an edit. If it is refused, the keystrokes before it in the same cell are taken back too.
func (s *Session) Do(ctx context.Context, e Edit) error {
	j, last := s.journal, s.journal.Done-1
	retyped := e.Typing != "" && last >= j.Saved && j.Edits[last].Typing == e.Typing
	if retyped {
		if e.Do == Set { // Those keystrokes may have changed his label.
			e.Player = j.Edits[last].Player
		}
		j.Edits, j.Done = j.Edits[:last], last
		s.replay()
	}
	says, refused := s.draft.apply(e)
	if refused == nil && says != "" {
		e.Says = says
		j.Saved = min(j.Saved, j.Done)
		j.Edits = append(j.Edits[:j.Done], e)
		j.Done++
	} else if !retyped {
		return refused
	}
	return diag.Join(refused, j.write(ctx, s.Journal))
}

// Undo takes back the last edit, saved or not.
func (s *Session) Undo(ctx context.Context) error {
	s.journal.Done = max(s.journal.Done-1, 0)
	return s.commit(ctx)
}

// Redo makes the last edit that was undone again.
func (s *Session) Redo(ctx context.Context) error {
	s.journal.Done = min(s.journal.Done+1, len(s.journal.Edits))
	return s.commit(ctx)
}

// Discard goes back to the folder's files.
func (s *Session) Discard(ctx context.Context) error {
	s.journal = &journal{Format: journalFormat}
	return s.commit(ctx)
}

// Settle ends the clashes. With mine, the edits that can still be made win over the files. The other edits are dropped.
func (s *Session) Settle(ctx context.Context, mine bool) error {
	j := s.journal
	for len(s.clashes) > 0 { // Dropping one edit can change what the later ones do.
		if c := s.clashes[0]; mine && c.err == nil {
			j.Edits[c.index].Says = c.now
		} else {
			j.Edits, j.Done = slices.Delete(j.Edits, c.index, c.index+1), j.Done-1
			j.Saved = min(j.Saved, c.index)
		}
		s.replay()
	}
	return j.write(ctx, s.Journal)
}

// unsaved returns the files that Save would write.
func (s *Session) unsaved() teamfile.Texts {
	texts := teamfile.Texts{}
	maps.Copy(texts, s.journal.Before)
	maps.Copy(texts, s.draft.texts())
	for name, text := range texts {
		if _, there := s.disk[name]; text == nil && there { // A save made the file, and has been undone. The file stays, as the ROM has it.
			text = s.draft.text(name)
		}
		texts[name] = text
		if bytes.Equal(text, s.disk[name].Data) {
			delete(texts, name)
		}
	}
	return texts
}

// Folder returns the folder as Save would leave it. It refuses edits that the commands would refuse, so a folder that builds stays so.
func (s *Session) Folder() (*teamfile.Folder, error) {
	if len(s.clashes) > 0 {
		return nil, diag.Errorf("some of your edits clash with changes that were made to the files meanwhile").Nextf("choose which to keep")
	}
	texts := s.unsaved()
	var problems diag.List
	for _, squad := range s.draft.squads {
		if _, edited := texts[filepath.Base(squad.Path)]; edited && squad.Check().Err() != nil {
			problems.Add(diag.Errorf("nothing can be saved while %s breaks a rule", squad.Team).Nextf("mend what the editor has marked in red, or undo it"))
		}
	}
	if len(texts) > 0 {
		problems.Add(s.room().check())
	}
	if problems.Err() != nil {
		return nil, problems
	}
	folder := overlaid(s.disk, texts).Parse(s.Dir)
	for _, broken := range folder.Broken {
		if _, edited := texts[filepath.Base(broken.Path)]; edited {
			return nil, broken.Problems
		}
	}
	return folder, folder.OverridesErr
}

// Save writes the files that the edits have changed: all of them, or none.
func (s *Session) Save(ctx context.Context, files *outfile.Set) error {
	const mostEdits = 500 // Beyond this, making them all again for each keystroke would be felt.
	texts, j := s.unsaved(), s.journal
	if len(texts) == 0 && len(s.clashes) == 0 {
		return nil
	}
	if _, err := s.Folder(); err != nil {
		return err
	}
	before := teamfile.Texts{}
	for name := range s.draft.texts() {
		before[name] = s.disk[name].Data
	}
	maps.Copy(before, j.Before)
	j.Before = before
	j.expect(s.disk, texts)
	if err := j.write(ctx, s.Journal); err != nil {
		return err
	}
	if err := texts.Save(ctx, files, s.Dir, s.disk); err != nil {
		return err
	}
	s.disk, j.Saved = overlaid(s.disk, texts), j.Done
	j.expect(s.disk, nil)
	if j.Done > mostEdits {
		j.forgetSaved()
	}
	return s.commit(ctx)
}

// Proposal is an update that has been fetched and shown, and not yet written.
type Proposal struct {
	From  *teamfile.Folder // what Session.Folder gave the update
	Files []*teamfile.File
}

// Accept saves the unsaved edits and an update that was made from them. The edits can then no longer be undone.
func (s *Session) Accept(ctx context.Context, files *outfile.Set, p Proposal) error {
	folder, err := s.Folder()
	if err != nil {
		return err
	}
	if folder.Dir != p.From.Dir || !maps.EqualFunc(folder.Contents, p.From.Contents, func(a, b teamfile.Content) bool { return bytes.Equal(a.Data, b.Data) }) {
		return diag.Errorf("the teams have changed since this preview, so nothing was written").Nextf("preview the update again")
	}
	updated := teamfile.Texts{}
	if folder.Overrides == nil {
		updated[teamfile.OverridesName] = teamfile.ShippedOverrides
	}
	for _, f := range p.Files {
		if err := updated.Add(f); err != nil {
			return err
		}
	}
	texts := s.unsaved()
	maps.Copy(texts, updated)
	if err := texts.Save(ctx, files, s.Dir, s.disk); err != nil {
		return err
	}
	s.disk = overlaid(s.disk, texts)
	return s.Discard(ctx)
}

// SavedTeams returns the teams as a build from the folder's files has them.
func (s *Session) SavedTeams() []team.Team { return newDraft(s.ROM, s.disk.Parse(s.Dir)).teams() }

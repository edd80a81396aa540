package teamfile

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"romgraft/games/nhl94/userfile"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
)

// Folder is the team files and the overrides of one folder.
type Folder struct {
	Dir      string
	Contents Contents // as they were read
	Files    []*File  // those that could be read, by file name
	// Broken lists the files that could not be read.
	Broken []Broken
	// Overrides is nil if the folder has none, or if they cannot be read, which OverridesErr then says.
	Overrides    *Overrides
	OverridesErr error
}

// Broken is a file that cannot be used.
type Broken struct {
	Path     string
	Team     string // as far as can be told
	Manual   bool   // likewise
	Problems diag.List
}

var saysManual = regexp.MustCompile(`"manual"\s*:\s*true`)

// Contents holds the JSON files of a folder, by name.
type Contents map[string]Content

// Content is a file's bytes, or why they cannot be read.
type Content struct {
	Data []byte
	Err  error
}

// Open reads every JSON file of a folder. What is wrong inside them is left for Check.
func Open(dir string) (*Folder, error) {
	contents, err := Read(dir)
	if err != nil {
		return nil, err
	}
	return contents.Parse(dir), nil
}

// Read returns the files that Open would parse.
func Read(dir string) (Contents, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		m := diag.File("read the folder", dir, err)
		m.Steps = nil
		m.Commandf("name a folder of team files, such as `romgraft nhl94 roster export` writes").Pagef("choose a folder of team files")
		return nil, m
	}
	contents := Contents{}
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(dir, entry.Name())
		// Editors and archivers leave hidden files, and a user may keep the schema at hand.
		if filepath.Ext(name) != ".json" || name[0] == '.' || strings.HasSuffix(name, ".schema.json") {
			continue
		}
		data, err := infile.Read(path)
		if err != nil {
			err = diag.File("read", path, err)
		}
		contents[entry.Name()] = Content{data, err}
	}
	return contents, nil
}

// Parse returns the folder that has these files.
func (c Contents) Parse(dir string) *Folder {
	folder := &Folder{Dir: dir, Contents: c}
	var files []*parsed
	var group sync.WaitGroup
	for _, name := range slices.Sorted(maps.Keys(c)) {
		path, content := filepath.Join(dir, name), c[name]
		switch {
		case strings.ToLower(name) != OverridesName:
			file := &parsed{path: path, data: content.Data, err: content.Err}
			files = append(files, file)
			group.Go(file.parse)
		case content.Err != nil:
			folder.OverridesErr = content.Err
		default:
			folder.Overrides, folder.OverridesErr = ParseOverrides(path, content.Data)
		}
	}
	group.Wait()
	for _, file := range files {
		folder.add(file)
	}
	return folder
}

// OverridesOrShipped returns the folder's overrides or, if it has none, those that it will be given.
func (d *Folder) OverridesOrShipped() (*Overrides, error) {
	if d.Overrides != nil || d.OverridesErr != nil {
		return d.Overrides, d.OverridesErr
	}
	return ParseOverrides(filepath.Join(d.Dir, OverridesName), ShippedOverrides)
}

// parsed is the result of parsing one team file.
type parsed struct {
	path string
	data []byte
	file *File
	err  error
}

func (p *parsed) parse() {
	if p.err == nil {
		p.file, p.err = Parse(p.path, p.data)
	}
}

// OpenOrEmpty is Open for a folder that need not be there yet.
func OpenOrEmpty(dir string) (*Folder, error) {
	contents, err := ReadOrEmpty(dir)
	if err != nil {
		return nil, err
	}
	return contents.Parse(dir), nil
}

// ReadOrEmpty is Read for a folder that need not be there yet.
func ReadOrEmpty(dir string) (Contents, error) {
	if _, err := os.Stat(dir); os.IsNotExist(err) {
		return Contents{}, nil
	}
	return Read(dir)
}

func (d *Folder) add(p *parsed) {
	f, err := p.file, p.err
	broken := Broken{Path: p.path, Team: Code(stem(p.path)), Problems: diag.From(err)}
	if f != nil {
		broken.Team = f.Team
		if other := d.Find(f.Team); other != nil {
			broken.Problems.Add(diag.Errorf("%s is also in %s", f.Team, other.Path).At(f.teamAt).Nextf("move one of the two files out of the folder"))
		} else if err == nil {
			d.Files = append(d.Files, f)
			return
		}
		broken.Problems = append(broken.Problems, f.Check()...)
	}
	broken.Manual = saysManual.MatchString(userfile.Text(p.data))
	d.Broken = append(d.Broken, broken)
}

// Find returns a team's file, or nil.
func (d *Folder) Find(code string) *File {
	if i := slices.IndexFunc(d.Files, func(f *File) bool { return f.Team == code }); i >= 0 {
		return d.Files[i]
	}
	return nil
}

// Unreadable returns why a team's file cannot be used, or nil.
func (d *Folder) Unreadable(code string) error {
	var problems diag.List
	for _, b := range d.Broken {
		if b.Team == code {
			problems = append(problems, b.Problems...)
		}
	}
	return problems.Err()
}

// Manual says whether a team's file, readable or not, is the user's own work.
func (d *Folder) Manual(code string) bool {
	f := d.Find(code)
	return f != nil && f.Manual || slices.ContainsFunc(d.Broken, func(b Broken) bool { return b.Team == code && b.Manual })
}

// PathOf is where a team's file is, or would be.
func (d *Folder) PathOf(code string) string {
	if f := d.Find(code); f != nil {
		return f.Path
	}
	return filepath.Join(d.Dir, code+".json")
}

// Paths lists the files that were read.
func (d *Folder) Paths() (paths []string) {
	for _, f := range d.Files {
		paths = append(paths, f.Path)
	}
	if d.Overrides != nil {
		paths = append(paths, d.Overrides.Path)
	}
	return paths
}

// Readable returns why some team files cannot be read, or that there are none.
func (d *Folder) Readable() error {
	var problems diag.List
	for _, b := range d.Broken {
		problems = append(problems, b.Problems...)
	}
	if len(d.Files)+len(d.Broken) == 0 {
		problems.Add(diag.Errorf("%s has no team files", d.Dir).Commandf("make them with `romgraft nhl94 roster export` or `romgraft nhl94 roster update`").
			Pagef("edit a team under “Rosters” and save, or choose a folder of team files"))
	}
	return problems.Err()
}

// Check returns all that is wrong with the folder, and the warnings, in the order of its files.
func (d *Folder) Check() (messages diag.List) {
	messages.Add(d.Readable())
	messages.Add(d.OverridesErr)
	for _, f := range d.Files {
		messages = append(messages, f.Check()...)
	}
	messages = append(messages, OnTwoTeams(d.Files)...)
	slices.SortStableFunc(messages, func(a, b *diag.Message) int {
		return cmp.Or(strings.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line)
	})
	return messages
}

// OnTwoTeams warns of each player whose id is in two files.
func OnTwoTeams(files []*File) (warnings diag.List) {
	teams := map[int]string{}
	for _, f := range files {
		for _, p := range f.Players {
			if other := teams[p.ID]; p.ID != 0 && other != "" {
				warnings.Add(diag.Warnf("%s: %s is also on %s", f.Team, p.Name, other).At(p.Pos).Nextf("update both teams, or remove him from one"))
			}
			teams[p.ID] = f.Team
		}
	}
	return warnings
}

// Place returns the position at which the file names its team.
func (f *File) Place() diag.Pos { return f.teamAt }

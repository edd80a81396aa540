// Package pack reads a pack's manifest, and works out which mods, with which
// parameters, a command line asks for.
package pack

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/format/symfile"
	"romgraft/internal/image"
	"romgraft/internal/image/disc"
	"romgraft/internal/image/platforms"
)

// ManifestName is the file that makes a folder a pack.
const ManifestName = "pack.toml"

// Format is the newest manifest format that this program reads.
const Format = 1

// Pack is a game's releases and mods, with all that it inherits.
type Pack struct {
	Name     string
	About    string
	Platform image.Platform
	Releases map[string]*Release
	Mods     map[string]*Mod
	Bundles  map[string]*Bundle
	Aliases  map[string]*Alias
	Sources  []*Source // its own folder, and then those of the packs that it extends
	// Repeats are those of the Loader. They hold for any pack, since it is the disc that stores a file twice.
	Repeats []disc.Repeats
}

// Source is the folder of one pack.
type Source struct {
	asm.Folder
	Dir string // on disk; empty for a bundled or a zipped pack
	Zip string // the file that holds a zipped pack

	inZip string // the path of a zipped pack, as if its file were a folder
}

// IsBundled reports whether the pack is built into the program.
func (s *Source) IsBundled() bool { return s.Dir == "" && s.Zip == "" }

// File is a file of a pack.
type File struct {
	Source *Source
	Name   string
	Pos    diag.Pos // where the manifest names it
}

// Read returns the file's path, for messages, and its contents.
func (f File) Read() (string, []byte, error) {
	path, data, err := f.Source.Open(f.Name, f.Source.Prefix+ManifestName)
	return path, data, diag.Place(err, f.Pos).Err()
}

// Loader finds and reads packs: the bundled ones by their name, and others by their folder or zip file.
type Loader struct {
	StepKinds []StepKind       // the keys that a mod may have
	Bundled   map[string]fs.FS // the folder of each bundled pack, by name
	Repeats   []disc.Repeats   // what the bundled games' discs store more than once
}

// Names lists the bundled packs.
func (l Loader) Names() []string { return slices.Sorted(maps.Keys(l.Bundled)) }

// find returns the folder of the pack that name means, with a relative path counted from base. The name of a bundled pack wins
// over a folder of that name, which the user can write as ./name.
func (l Loader) find(name, base string) (*Source, error) {
	if files, ok := l.Bundled[name]; ok {
		return &Source{Folder: asm.Folder{FS: files, Prefix: name + ":"}}, nil
	}
	dir := filepath.Clean(name)
	if filepath.Base(dir) == ManifestName {
		dir = filepath.Dir(dir)
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(base, dir)
	}
	if file, inside, isZipped := splitAtZip(dir); isZipped {
		return openZip(file, inside)
	}
	root, err := os.OpenRoot(dir) // which lets no link lead out of it
	if err != nil {
		return nil, diag.Errorf("%s is neither a bundled pack nor a folder or a zip file", name).Suggest(name, slices.Values(l.Names()))
	}
	return &Source{Folder: asm.Folder{FS: infile.FS(root), Prefix: strings.TrimPrefix(filepath.ToSlash(dir)+"/", "./")}, Dir: dir}, nil
}

// Load reads the pack that a user names.
func (l Loader) Load(name string) (*Pack, error) {
	p := &Pack{Releases: map[string]*Release{}, Mods: map[string]*Mod{}, Bundles: map[string]*Bundle{}, Aliases: map[string]*Alias{}, Repeats: l.Repeats}
	root, err := l.inherit(p, name, ".")
	if err != nil {
		return nil, err
	}
	r := reader{stepKinds: l.StepKinds}
	r.pack(p, root)
	slices.SortStableFunc(r.problems, func(a, b *diag.Message) int { return a.Pos.Line - b.Pos.Line })
	return p, r.problems.Err()
}

// inherit reads a manifest, merges it into those that it extends, and adds the folders of all of them to p.
func (l Loader) inherit(p *Pack, name, base string) (*node, error) {
	const longestChain = 16
	source, err := l.find(name, base)
	if err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(source.FS, ManifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf("the folder %s has no %s", name, ManifestName).Commandf("start a pack with `romgraft new`").
			Pagef("choose the folder that holds the pack's %s", ManifestName)
	} else if err != nil {
		return nil, diag.File("read", source.Prefix+ManifestName, err)
	}
	root, err := parseManifest(source, data)
	if err != nil {
		return nil, err
	}
	p.Sources = append(p.Sources, source)
	var r reader
	r.format(root)
	extends := root.get("extends")
	if parent := r.text(extends); parent != "" && len(p.Sources) == longestChain {
		r.errorf(extends, "the packs extend each other in a circle").Nextf("remove one extends")
	} else if parent != "" && r.problems == nil {
		inherited, err := l.inherit(p, parent, cmp.Or(source.Dir, source.inZip))
		if err != nil {
			return nil, diag.Place(err, extends.pos)
		}
		root = merge(inherited.without("about"), root)
	}
	return root, r.problems.Err()
}

func (r *reader) format(root *node) {
	switch format := root.get("format"); {
	case format == nil:
		r.errorf(root, "the manifest has no format").Nextf("start it with format = %d", Format)
	case r.uint32From(format, 1) > Format:
		r.errorf(format, "the pack has format %s, and this romgraft reads up to %d", format.text, Format).Nextf("update romgraft")
	}
}

func (r *reader) pack(p *Pack, root *node) {
	r.table(root, "format", "name", "about", "platform", "extends", "release", "mod", "bundle", "alias")
	p.Name, p.About, p.Platform = r.text(root.get("name")), r.text(root.get("about")), platforms.Named(r.text(root.get("platform")))
	if root.get("name") == nil {
		r.errorf(root, "the pack has no name").Nextf(`add name = "my-pack"`)
	}
	if p.Platform == nil {
		var names []string
		for _, platform := range platforms.All() {
			names = append(names, strconv.Quote(platform.String()))
		}
		r.errorf(cmp.Or(root.get("platform"), root), "the platform is %q", r.text(root.get("platform"))).Nextf("write platform = %s", strings.Join(names, " or "))
	}
	r.platform, r.symbolFiles = p.Platform, map[*node][]symfile.Symbol{}
	for name := range r.table(root.get("release")).entries() {
		p.Releases[name] = r.release(name, root)
	}
	if len(p.Releases) == 0 {
		r.errorf(root, "the pack has no release").Commandf("add [release.NAME] with the sha1 that `romgraft info` shows").
			Pagef("add [release.NAME] with the SHA-1 that “Game” shows")
	}
	for name, n := range r.table(root.get("mod")).entries() {
		p.Mods[name] = r.mod(name, n, root)
		p.Mods[name].Layer = len(p.Sources) - 1 - slices.Index(p.Sources, n.source)
	}
	for name, n := range r.table(root.get("bundle")).entries() {
		p.Bundles[name] = r.bundle(name, n, root, p.Mods)
	}
	for name, n := range r.table(root.get("alias")).entries() {
		p.Aliases[name] = r.alias(name, n, root, p.Mods)
	}
}

// Folders returns the folders in which the pack's scripts find modules.
func (p *Pack) Folders() (folders []asm.Folder) {
	for _, source := range p.Sources {
		folders = append(folders, source.Folder)
	}
	return folders
}

// FilesOnDisk returns the manifests, the scripts, the symbol files and the steps' files of a pack that is not bundled.
func (p *Pack) FilesOnDisk() (paths []string) {
	var files []File
	for _, source := range p.Sources {
		if source.Zip != "" {
			paths = append(paths, source.Zip)
		}
		for _, pattern := range []string{ManifestName, "*.lua", "*/*.lua", "lib/*/*.lua"} {
			names, _ := fs.Glob(source.FS, pattern) // the pattern is well formed
			for _, name := range names {
				files = append(files, File{Source: source, Name: name})
			}
		}
	}
	for _, release := range p.Releases {
		files = append(files, release.SymbolFiles...)
		for _, asset := range release.Assets {
			if asset.Table != nil {
				files = append(files, *asset.Table)
			}
		}
	}
	for _, mod := range p.Mods {
		for _, step := range mod.Steps {
			files = append(files, step.Files()...)
		}
	}
	for _, file := range files {
		if file.Source.Dir != "" {
			paths = append(paths, filepath.Join(file.Source.Dir, file.Name))
		}
	}
	return paths
}

// Scripts returns the Lua files of a folder, such as "experiments", by name. A pack's own file replaces an inherited one of the
// same name.
func (p *Pack) Scripts(folder string) map[string]File {
	files := map[string]File{}
	for _, source := range slices.Backward(p.Sources) {
		names, _ := fs.Glob(source.FS, folder+"/*.lua") // the pattern is well formed
		for _, name := range names {
			files[strings.TrimSuffix(path.Base(name), ".lua")] = File{Source: source, Name: name}
		}
	}
	return files
}

// Sorted returns the values of a map in the order of their keys.
func Sorted[V Release | Mod | Bundle | Alias | Site | Param | Asset](m map[string]*V) (values []*V) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}

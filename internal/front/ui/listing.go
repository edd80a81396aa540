package ui

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/front/jobs"
	"romgraft/internal/image"
	"romgraft/internal/image/codemap"
	"romgraft/internal/image/listing"
	"romgraft/internal/mod/view"
)

// listingDesk keeps the image whose listing is being read open, since mapping a large program takes seconds and a page
// only milliseconds.
type listingDesk struct {
	mutex sync.Mutex
	game  jobs.Game
	view  *view.View // nil until the first request
	pages map[*image.Space]*listing.Pages
}

func listingTab() Tab {
	d := &listingDesk{}
	return Tab{Name: "listing", Title: "Listing", ForAuthors: true, Files: web, Close: d.close, Routes: map[string]Route{
		"open": onDesk(d, d.programs), "page": onDesk(d, d.page), "functions": onDesk(d, d.functions), "references": onDesk(d, d.references),
	}}
}

// listingRequest names a place in one of the game's programs.
type listingRequest struct {
	Choice
	Afresh bool   `json:"afresh"` // The game or its pack may have changed on the disk.
	File   string `json:"file"`   // empty for the ROM, or the boot executable
	// Where is the place as the user has typed it. If it is empty, At is the place. Without either, it is the program's start.
	Where string  `json:"where"`
	At    *uint32 `json:"at"`
	// Filter and From choose the functions to list.
	Filter string `json:"filter"`
	From   int    `json:"from"`
}

// onDesk makes a Route that has the request's game open, and the desk to itself.
func onDesk[Out any](d *listingDesk, serve func(listingRequest) (Out, error)) Route {
	return JSON(func(ctx context.Context, app *jobs.App, r listingRequest) (out Out, err error) {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if d.view == nil || d.game != r.Game() || r.Afresh {
			// The image outlives this request, and so must its context.
			v, err := app.OpenView(context.WithoutCancel(ctx), r.Game())
			if err != nil {
				return out, err
			}
			d.clear()
			d.game, d.view, d.pages = r.Game(), v, map[*image.Space]*listing.Pages{}
		}
		return serve(r)
	})
}

func (d *listingDesk) clear() {
	if d.view != nil {
		d.view.Close()
	}
	d.view, d.pages = nil, nil
}

func (d *listingDesk) close() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.clear()
}

// pagesOf returns the listing of a program.
func (d *listingDesk) pagesOf(space *image.Space) (*listing.Pages, error) {
	if d.view.ROM == nil && space.Program == nil {
		return nil, diag.Errorf("%s is neither an executable nor an overlay, so it has no listing", space.File)
	}
	if d.pages[space] == nil {
		d.pages[space] = d.view.Listing(space).Pages()
	}
	return d.pages[space], nil
}

func (d *listingDesk) open(file string) (*image.Space, *listing.Pages, error) {
	space, err := d.view.Space(file)
	if err != nil {
		return nil, nil, err
	}
	pages, err := d.pagesOf(space)
	return space, pages, err
}

// programs lists the files that have a listing.
func (d *listingDesk) programs(listingRequest) (files []string, err error) {
	if d.view.Tree == nil {
		return []string{}, nil
	}
	nodes, err := d.view.Tree.Programs()
	for _, node := range nodes {
		if space, err := d.view.SpaceOf(node); err == nil { // A program that cannot be read is not offered.
			files = append(files, space.File)
		}
	}
	return files, err
}

// resolve finds a request's place. Besides all that the commands take, it reads the listing's own names, and hexadecimal numbers
// as its margin has them, without a prefix.
func (d *listingDesk) resolve(r listingRequest) (view.Place, error) {
	space, pages, err := d.open(r.File)
	if err != nil {
		return view.Place{}, err
	}
	where := strings.TrimSuffix(strings.TrimSpace(r.Where), ":")
	if where == "" {
		return view.Place{Space: space, Address: *cmp.Or(r.At, new(pages.Start()))}, nil
	}
	name, offset, _ := strings.Cut(where, "+")
	if address, found := pages.Address(strings.TrimSpace(name)); found {
		distance, err := notation.Address(cmp.Or(strings.TrimSpace(offset), "0"))
		return view.Place{Space: space, Address: address + distance}, err
	}
	if address, err := strconv.ParseUint(where, 16, 32); err == nil {
		return view.Place{Space: space, Address: uint32(address) & space.CPU.AddressMask()}, nil
	}
	file := r.File
	if main, _ := d.view.Space(""); space == main { // From there, a name is looked for in every program.
		file = ""
	}
	at, err := d.view.Referent(file, where)
	if err != nil && file != "" {
		at, err = d.view.Referent("", where)
	}
	if err != nil {
		return at, diag.Errorf("there is no name or address %s", where).Suggest(where, pages.Names()).
			Nextf("type an address in hexadecimal, or look under “Functions”")
	}
	return at, nil
}

// listingPage is the page that has a place. A variable or a port is on no page, and then Lines is empty.
type listingPage struct {
	File   string         `json:"file"`
	At     uint32         `json:"at"`
	Name   string         `json:"name"`
	Number int            `json:"number"` // from 1
	Count  int            `json:"count"`
	Lines  []listing.Line `json:"lines,omitempty"`
	// Previous and Next are the first addresses of the pages around it.
	Previous *uint32 `json:"previous"`
	Next     *uint32 `json:"next"`
}

func (d *listingDesk) page(r listingRequest) (listingPage, error) {
	at, err := d.resolve(r)
	if err != nil {
		return listingPage{}, err
	}
	pages, err := d.pagesOf(at.Space)
	if err != nil {
		return listingPage{}, err
	}
	result := listingPage{File: at.Space.File, At: at.Address, Name: pages.Name(at.Address), Count: pages.Count()}
	n, isListed := pages.Of(at.Address)
	if !isListed {
		return result, nil
	}
	result.Number, result.Lines = n+1, pages.Lines(n)
	if n > 0 {
		result.Previous = new(pages.Range(n - 1).Start)
	}
	if n+1 < pages.Count() {
		result.Next = new(pages.Range(n + 1).Start)
	}
	return result, nil
}

// placeList is a part of a long list of places.
type placeList struct {
	Total  int           `json:"total"`
	Places []listedPlace `json:"places"`
	// Summary says how much of the program is code. Only the list of functions has it.
	Summary string `json:"summary,omitempty"`
}

type listedPlace struct {
	File   string `json:"file"`
	At     uint32 `json:"at"`
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

// mostPlaces is how many places are sent at a time.
const mostPlaces = 200

func (d *listingDesk) functions(r listingRequest) (placeList, error) {
	space, pages, err := d.open(r.File)
	if err != nil {
		return placeList{}, err
	}
	places := []listedPlace{}
	for _, function := range space.Map().Functions() {
		name, address := pages.Name(function.At), fmt.Sprintf("%06X", function.At)
		if containsFolded(name+" "+function.Name+" $"+address, r.Filter) {
			places = append(places, listedPlace{space.File, function.At, cmp.Or(name, function.Name), address})
		}
	}
	sizes := map[codemap.Kind]int{}
	for _, r := range space.Map().Ranges() {
		sizes[r.Kind] += r.Len()
	}
	var parts []string
	for _, kind := range []codemap.Kind{codemap.Code, codemap.Data, codemap.Blank, codemap.Unknown} {
		parts = append(parts, fmt.Sprintf("%d KiB %s", (sizes[kind]+1023)/1024, kind))
	}
	return placeList{len(places), window(places, r.From, mostPlaces), strings.Join(parts, ", ")}, nil
}

// references lists the callers and other users of a place, in all the game's programs.
func (d *listingDesk) references(r listingRequest) (placeList, error) {
	at, err := d.resolve(r)
	if err != nil {
		return placeList{}, err
	}
	at.Size = 1
	found, _ := d.view.SureReferences(at) // A program that cannot be read refers to nothing.
	list := placeList{Total: len(found), Places: []listedPlace{}}
	for _, each := range window(found, r.From, mostPlaces) {
		name := cmp.Or(each.In, fmt.Sprintf("%06X", each.Address))
		list.Places = append(list.Places, listedPlace{cmp.Or(each.File, at.Space.File), each.Address, name, string(each.Use)})
	}
	return list, nil
}

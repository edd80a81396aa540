package patcher

import (
	"context"
	"fmt"
	"io"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/dump/cue"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/image/dump"
)

// Form is the form of a dump that a patch is for, as --form names it.
type Form string

// The forms that any dump has. romForms has the others.
const (
	AutoForm   Form = "auto"   // taken out of its archive or CSO, and then in whichever form the patch fits
	StoredForm Form = "stored" // the file's own bytes
	PlainForm  Form = "plain"
)

func romForms() map[Form]mdrom.Form {
	return map[Form]mdrom.Form{PlainForm: {}, "smd": {Order: mdrom.SMD, Header: true}, "swapped": {Order: mdrom.Swapped}, "headered": {Header: true}}
}

// ParseForm reads the name of a form.
func ParseForm(text string) (Form, error) {
	if _, ok := romForms()[Form(text)]; !ok && Form(text) != AutoForm && Form(text) != StoredForm {
		return "", diag.Errorf("there is no such form").Nextf("write auto, stored, plain, smd, swapped or headered")
	}
	return Form(text), nil
}

// candidate is one form of an input that a patch may have been made for.
type candidate struct {
	name string // for messages; empty for the file's own bytes
	open func() *io.SectionReader
}

func candidateOf(name string, file *io.SectionReader) candidate {
	return candidate{name, func() *io.SectionReader { return file }}
}

// input is a file to be patched or compared.
type input struct {
	path       string
	form       Form
	candidates []candidate // the likeliest first
	stored     *dump.Dump  // the file's own bytes
	// Unless the form is StoredForm, one of these is set.
	dump       *dump.Dump
	unreadable error
}

// openInput opens any file. The caller defers close.
func (pt Patcher) openInput(ctx context.Context, path string, form Form) (in *input, err error) {
	in = &input{path: path, form: form}
	in.stored, err = dump.OpenStored(path)
	if err != nil {
		return nil, err
	}
	in.candidates = []candidate{candidateOf("", in.stored.Inner)}
	if form == StoredForm {
		return in, nil
	}
	in.dump, err = dump.Open(ctx, path, pt.Progress)
	switch {
	case err == nil && form == AutoForm:
		if in.isWrapped() {
			in.candidates = slices.Insert(in.candidates, 0, in.unwrapped())
		}
		in.candidates = slices.Insert(in.candidates, 1, in.otherForms()...)
	case err == nil && in.dump.ROM != nil:
		in.candidates = []candidate{in.rom(romForms()[form])}
	case err == nil && form == PlainForm:
		if in.isWrapped() {
			in.candidates = []candidate{in.unwrapped()}
		}
	case err == nil:
		err = diag.Errorf("this is not a Mega Drive ROM, so it has no form %s", form).At(diag.Pos{File: path}).Commandf("leave out --form").
			Pagef("set “The patch is for” to “Whichever form fits”")
	case form == AutoForm && ctx.Err() == nil:
		// The file is no readable dump, but a patch may still be for its own bytes.
		in.unreadable = diag.From(err)[0].Commandf("or, if the patch is for this very file, add --form stored").
			Pagef("or, if the patch is for this very file, set “The patch is for” to “This very file”")
		err = nil
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

func (in *input) close() {
	in.stored.Close()
	if in.dump != nil {
		in.dump.Close()
	}
}

// files returns the paths that no output may replace.
func (in *input) files() []string {
	if in.dump != nil {
		return in.dump.Files
	}
	return in.stored.Files
}

// sheet returns the dump's cue sheet, or nil.
func (in *input) sheet() *cue.Sheet {
	if in.dump == nil {
		return nil
	}
	return in.dump.Sheet
}

// isWrapped reports whether the dump came out of an archive, a cue sheet or a compressed disc.
func (in *input) isWrapped() bool {
	return in.dump != nil && in.dump.IsWrapped()
}

// isNonPlainROM reports whether the dump is a ROM that is interleaved, byte-swapped or has a copier header.
func (in *input) isNonPlainROM() bool {
	return in.dump != nil && in.dump.ROM != nil && in.dump.ROMForm != mdrom.Form{}
}

// unwrapped returns the dump taken out of its archive or CSO. A ROM keeps its form.
func (in *input) unwrapped() candidate {
	switch d := in.dump; {
	case d.Compression != "":
		return candidateOf(fmt.Sprint("the disc inside the ", d.Compression), d.Plain)
	case d.Archive != "":
		return candidateOf(fmt.Sprintf("%q from the %s", d.Name, d.Archive), d.Inner)
	default:
		return candidateOf(fmt.Sprintf("the track %q", d.Name), d.Inner)
	}
}

// rom returns the ROM in a given form. If the file already has that form, it keeps its own copier header.
func (in *input) rom(form mdrom.Form) candidate {
	switch {
	case form != in.dump.ROMForm:
		return candidate{fmt.Sprintf("the %v made from this %v", form, in.dump.ROMForm), func() *io.SectionReader { return stream.Of(form.Encode(in.dump.ROM)) }}
	case in.isWrapped():
		return in.unwrapped()
	}
	return candidateOf("", in.stored.Inner)
}

// otherForms returns the forms that the dump can be turned into.
func (in *input) otherForms() (forms []candidate) {
	if in.dump.Track != nil {
		return []candidate{candidateOf("the ISO image made from this raw CD", in.dump.Data())}
	}
	if in.dump.ROM == nil {
		return nil
	}
	for _, form := range mdrom.Forms() {
		if form != in.dump.ROMForm {
			forms = append(forms, in.rom(form))
		}
		if form.Header {
			forms = append(forms, candidate{fmt.Sprintf("the %v made from this ROM, with zeros for the header", form), func() *io.SectionReader {
				file := form.Encode(in.dump.ROM)
				clear(file[:mdrom.CopierHeader])
				return stream.Of(file)
			}})
		}
	}
	return forms
}

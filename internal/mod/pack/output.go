package pack

import "romgraft/internal/image"

// Output is the known result of building some mods on the release's own dump. `romgraft check` compares its builds with it.
type Output struct {
	Mods    []string      // none for the dump itself
	Digests image.Digests // of the whole image, or PCSX2's of a disc's executable
}

func (r *reader) output(n, root *node) *Output {
	if r.table(n, "mods", "sha1", "md5", "crc32", "pcsx2_crc") == nil {
		return nil
	}
	output := &Output{r.names(n.get("mods"), "mod or bundle", root.get("mod"), root.get("bundle")), r.digests(n)}
	if output.Digests == (image.Digests{}) {
		r.errorf(n, "this output has no digest").Commandf("add the sha1 or the pcsx2_crc that `romgraft build` prints").
			Pagef("add the sha1 or the pcsx2_crc that “Build” shows")
	}
	return output
}

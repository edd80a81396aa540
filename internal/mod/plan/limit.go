package plan

import (
	"fmt"

	"romgraft/internal/base/diag"
	"romgraft/internal/mod/pack"
)

// Limit is the values of a whole-number parameter that an image allows.
type Limit struct {
	Min int64 `json:"min"`
	Max int64 `json:"max"`
}

// Limit narrows the range of one of the mod's parameters for this image, and refuses a value outside it.
func (e *Editor) Limit(name string, limit Limit) error {
	param := e.Mod.Params[name]
	if param == nil || param.Kind != pack.Integer {
		return diag.Errorf("%s has no parameter %q that is a whole number", e.Mod.Name, name).Nextf("name one of the mod's parameters")
	}
	if e.planner.Limits == nil {
		e.planner.Limits = map[string]map[string]Limit{}
	}
	if e.planner.Limits[e.Mod.Name] == nil {
		e.planner.Limits[e.Mod.Name] = map[string]Limit{}
	}
	limits := e.planner.Limits[e.Mod.Name]
	earlier, known := limits[name]
	if !known {
		earlier = Limit{param.Min, param.Max}
	}
	limit = Limit{max(limit.Min, earlier.Min), min(limit.Max, earlier.Max)}
	limits[name] = limit

	key, value := e.Mod.Name+"."+name, e.Mod.Values[name].N
	switch allowed := fmt.Sprintf("%d to %d", limit.Min, limit.Max); {
	case limit.Min > limit.Max:
		return diag.Errorf("this image allows no value of %s", key).Nextf("build without %s", e.Mod.Name)
	case value < limit.Min || value > limit.Max:
		return diag.Errorf("%s cannot be %d on this image, which allows %s", key, value, allowed).
			Commandf("give one of those values, with --set %s=VALUE", key).Pagef("set “%s” to one of those values", param.Title())
	}
	return nil
}

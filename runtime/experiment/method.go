package experiment

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Method is runs that differ only in their seed.
type Method struct {
	Name string
	Runs []Run

	settings map[string]string
}

// Methods groups runs, in the order in which each group first appears. A group is named for its method
// and, where several have the same, for the settings that tell them apart.
func Methods(runs []Run) (methods []*Method) {
	for _, run := range runs {
		settings := settingsOf(run)
		i := slices.IndexFunc(methods, func(m *Method) bool { return maps.Equal(m.settings, settings) })
		if i < 0 {
			i, methods = len(methods), append(methods, &Method{Name: cmp.Or(run.Header.Method, run.Header.Command), settings: settings})
		}
		methods[i].Runs = append(methods[i].Runs, run)
	}
	namesakes := map[string][]*Method{}
	for _, m := range methods {
		namesakes[m.Name] = append(namesakes[m.Name], m)
	}
	for _, group := range namesakes {
		if len(group) > 1 {
			tellApart(group)
		}
	}
	return methods
}

// tellApart adds to each name the fewest short settings that make it unique, or else a number.
func tellApart(group []*Method) {
	const longestValue = 40
	all := map[string]string{}
	for _, m := range group {
		maps.Copy(all, m.settings)
	}
	labels := make([]string, len(group))
	distinct := func(labels []string) int { return len(slices.Compact(slices.Sorted(slices.Values(labels)))) }
	for _, key := range slices.Sorted(maps.Keys(all)) {
		longer := slices.Clone(labels)
		for i, m := range group {
			longer[i] += fmt.Sprintf(", %s %s", key, cmp.Or(m.settings[key], "none"))
		}
		short := !slices.ContainsFunc(group, func(m *Method) bool { return len(m.settings[key]) > longestValue })
		if short && distinct(longer) > distinct(labels) {
			labels = longer
		}
	}
	for i, m := range group {
		label := labels[i]
		if distinct(labels) < len(group) {
			label += fmt.Sprintf(", settings %d", i+1)
		}
		m.Name += " (" + strings.TrimPrefix(label, ", ") + ")"
	}
}

// seedInName is the part of a generated instance's name that the run's seed decides.
var seedInName = regexp.MustCompile(`-s\d+\b`)

// settingsOf flattens a run's settings, without the seed and without what only says where things are.
func settingsOf(run Run) map[string]string {
	flat := map[string]string{"subject": run.Header.Subject}
	var settings map[string]json.RawMessage
	_ = json.Unmarshal(run.Header.Settings, &settings) // what cannot be read sets no run apart
	for key, value := range settings {
		var fields map[string]json.RawMessage
		var instances []struct{ Name, Hash string }
		switch {
		case key == "seed" || key == "held_out":
		case json.Unmarshal(value, &fields) == nil:
			for field, value := range fields {
				flat[key+" "+field] = strings.Trim(string(value), `"`)
			}
		case json.Unmarshal(value, &instances) == nil && len(instances) > 0 && instances[0].Hash != "":
			for _, inst := range instances {
				flat[key] += seedInName.ReplaceAllString(inst.Name, "") + " "
			}
		default:
			flat[key] = strings.Trim(string(value), `"`)
		}
	}
	for _, key := range []string{"model name", "model base_url", "model timeout", "model prefix", "model others"} {
		delete(flat, key)
	}
	names := slices.Clone(run.Header.Models)
	if names == nil {
		names = []string{run.Header.Model}
	}
	for i, name := range names {
		if kind, _, _ := strings.Cut(name, ":"); kind == "dir" || kind == "replay" {
			names[i] = kind
		}
	}
	flat["model"] = strings.Join(names, ",")
	return flat
}

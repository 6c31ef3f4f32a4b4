package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
)

// An instance of a call is an INSTANCE argument, or else a zero byte, a line of JSON that is a fieldsHeader,
// and the numbers of its fields as float64s.
type fieldsHeader struct {
	Name      string   `json:"name"`
	Problem   string   `json:"problem"`
	BestKnown *float64 `json:"best_known"`
	Fields    []struct {
		Name  string `json:"name"` // "" for an array that is given alone
		Shape []int  `json:"shape"`
	} `json:"fields"`
}

// fromFields makes an instance of the caller's own problem, or else of a standard one among some kinds, or among all.
func fromFields(part []byte, own *custom.Problem, kinds []string) ([]problem.Instance, error) {
	header, values, err := readFields(part)
	if err != nil {
		return nil, err
	}
	d, err := domainFor(strings.ToLower(header.Problem), values, own, kinds)
	if array, alone := values[""]; alone && (err != nil || fieldFor(d, array.Shape) == "") {
		err = fmt.Errorf("an array of shape %v is no field of the problem: give n x 2 points, or a dict of fields", array.Shape)
	} else if alone {
		values = map[string]problem.Value{fieldFor(d, array.Shape): array}
	}
	var inst problem.Instance
	if err == nil {
		inst, err = d.Make(nil, values)
	}
	if err == nil && custom.Of(inst) == nil {
		err = checkNoneDropped(d, values)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", header.Name, err)
	}
	if inst.SetName(header.Name); header.BestKnown != nil {
		inst.SetBestKnown(*header.BestKnown)
	}
	return []problem.Instance{inst}, nil
}

// checkNoneDropped refuses numbers that a problem in Go has no field for, since they may be a constraint.
func checkNoneDropped(d *problem.Domain, values map[string]problem.Value) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		isDefault := name == "depot" && slices.Equal(values[name].Floats, []float64{0})
		if !isDefault && !slices.ContainsFunc(d.Fields, func(f problem.Field) bool { return f.Name == name }) {
			return fmt.Errorf("a %s instance has no field %s, so geak cannot honour it; 'geak doc %[1]s' lists the fields", d.Kind, name)
		}
	}
	return nil
}

// headers repeat even where the numbers are new, and cost as much to parse as an instance does to make.
var headers = eval.NewCache[string, fieldsHeader](4096)

func readFields(part []byte) (header fieldsHeader, values map[string]problem.Value, err error) {
	line, data, _ := bytes.Cut(part, []byte{'\n'})
	header, err = headers.Get(string(line), func() (h fieldsHeader, err error) {
		err = json.Unmarshal(line, &h)
		return h, err
	})
	if err != nil {
		return header, nil, err
	}
	values = map[string]problem.Value{}
	for _, f := range header.Fields {
		count := 1
		for _, length := range f.Shape {
			count *= length
		}
		if count < 0 || count > len(data)/8 {
			return header, nil, errFrame
		}
		floats := make([]float64, count)
		for k := range floats {
			floats[k] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*k:]))
		}
		values[f.Name], data = problem.Floats(floats, append([]int(nil), f.Shape...)...), data[8*count:]
	}
	return header, values, nil
}

// domainFor gives the problem that is asked for or else, of some kinds or of all, the first with a field for each value.
func domainFor(named string, values map[string]problem.Value, own *custom.Problem, kinds []string) (*problem.Domain, error) {
	if named != "" && own == nil {
		if problem.DomainOf(named) == nil || kinds != nil && !slices.Contains(kinds, named) {
			return nil, fmt.Errorf("the problem %s cannot be used here: problem= takes a problem's document", named)
		}
		kinds = []string{named}
	}
	if own != nil {
		return &own.Domain, nil
	} else if len(kinds) == 1 && problem.DomainOf(kinds[0]) != nil {
		return problem.DomainOf(kinds[0]), nil
	}
	fits := func(d *problem.Domain) bool {
		for name, value := range values {
			name = cmp.Or(name, fieldFor(d, value.Shape))
			if !slices.ContainsFunc(d.Fields, func(f problem.Field) bool { return f.Name == name && len(f.Shape) == len(value.Shape) }) {
				return false
			}
		}
		return d.Make != nil && (kinds == nil || slices.Contains(kinds, d.Kind))
	}
	for _, list := range []func() []*problem.Domain{problem.GoDomains, problem.Domains} { // the second compiles some
		if i := slices.IndexFunc(list(), fits); i >= 0 {
			return list()[i], nil
		}
	}
	return nil, errors.New("no standard problem has these fields: name one with problem=; 'geak doc PROBLEM' lists its fields")
}

// fieldFor names the field that an array stands for when it is given alone, or gives "". A field with a fixed
// length goes first, so that two points are not taken for a matrix.
func fieldFor(d *problem.Domain, shape []int) (name string) {
	for _, f := range d.Fields {
		lengths, fits, fixed := map[string]int{}, len(f.Shape) == len(shape), false
		for axis := 0; fits && axis < len(shape); axis++ {
			word := f.Shape[axis]
			if word[0] <= '9' {
				fits, fixed = word == fmt.Sprint(shape[axis]), true
			} else if known, seen := lengths[word]; seen {
				fits = known == shape[axis]
			}
			lengths[word] = shape[axis]
		}
		if fits && (name == "" || fixed) {
			name = f.Name
		}
	}
	return name
}

package graph

import (
	"reflect"
	"testing"
)

func TestRoundsHaveTheirShareAndRepeatByFuel(t *testing.T) {
	x := optimization()
	for _, inst := range instances("tsp:cluster:60x1", "cvrp:rue:40x1") {
		var episodes int64
		left := 300
		stopped := must(x.Run(inst, Options{Seed: 1, Stop: func() bool { left--; return left < 0 }, Spent: func() float64 { return 1 - float64(left)/300 }}))
		repeated := must(x.Run(inst, Options{Seed: 1, Fuel: stopped.Fuel, Observe: func(e *Episode) { episodes += e.Fuel }}))
		if checkResult(t, inst, stopped); !reflect.DeepEqual(stopped.Solution, repeated.Solution) || stopped.Fuel != repeated.Fuel {
			t.Errorf("%s:\n%+v\nrepeated:\n%+v", inst.Name(), stopped, repeated)
		}
		if episodes > stopped.Fuel/5 {
			t.Errorf("%s: episodes had %d of %d", inst.Name(), episodes, stopped.Fuel)
		}
		episodes = 0
		if must(x.Run(inst, Options{Fuel: 1e7, Unaided: true, Observe: func(e *Episode) { episodes += e.Fuel }})); episodes < 8e6 {
			t.Errorf("%s: with no aid, episodes had only %d", inst.Name(), episodes)
		}
	}
}

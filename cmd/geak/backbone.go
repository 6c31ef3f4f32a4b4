package main

import "geak/runtime/backbone"

// backboneFlags is embedded in each command that runs heuristics.
type backboneFlags struct {
	Ants          positive `group:"Backbones" placeholder:"N" help:"Ants of the colony (default: 30)."`
	ACOIterations positive `group:"Backbones" name:"aco-iterations" placeholder:"N" help:"Iterations of the colony (default: 100)."`
	GLSIterations positive `group:"Backbones" name:"gls-iterations" placeholder:"N" help:"Iterations of guided local search (default: 1200)."`
}

func (f *backboneFlags) backboneSettings() backbone.Settings {
	s := backbone.DefaultSettings()
	s.Ants, s.ACOIterations, s.GLSIterations = f.Ants.or(s.Ants), f.ACOIterations.or(s.ACOIterations), f.GLSIterations.or(s.GLSIterations)
	return s
}

package main

import "geak/runtime/backbone"

// backboneFlags is embedded in each command that runs heuristics.
type backboneFlags struct {
	Ants          *int     `group:"Backbones" placeholder:"N" help:"ACO: ants in each iteration (default: 30)."`
	ACOIterations *int     `group:"Backbones" name:"aco-iterations" placeholder:"N" help:"ACO: iterations (default: 100)."`
	Alpha         *float64 `group:"Backbones" placeholder:"X" help:"ACO: the power of pheromone (default: 1)."`
	Beta          *float64 `group:"Backbones" placeholder:"X" help:"ACO: the power of the heuristic's matrix (default: 1)."`
	Decay         *float64 `group:"Backbones" placeholder:"X" help:"ACO: the share of pheromone that an iteration keeps (default: 0.9)."`
	GLSIterations *int     `group:"Backbones" name:"gls-iterations" placeholder:"N" help:"GLS: iterations (default: 1200)."`
	Moves         *int     `group:"Backbones" placeholder:"N" help:"GLS: moves under penalties in each iteration (default: 30)."`
}

func (f *backboneFlags) backboneSettings() backbone.Settings {
	s := backbone.DefaultSettings()
	override(&s.Ants, f.Ants)
	override(&s.ACOIterations, f.ACOIterations)
	override(&s.Alpha, f.Alpha)
	override(&s.Beta, f.Beta)
	override(&s.Decay, f.Decay)
	override(&s.GLSIterations, f.GLSIterations)
	override(&s.Moves, f.Moves)
	return s
}

// AfterApply is called by kong, so a setting out of its range is a wrong call.
func (f *backboneFlags) AfterApply() error { return f.backboneSettings().Validate() }

func override[T any](setting, flag *T) {
	if flag != nil {
		*setting = *flag
	}
}

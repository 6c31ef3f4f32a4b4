// Package condition compiles the expr expressions that follow "when" in a document, and the
// filters of queries.
package condition

// State is what conditions read. The executor keeps it up to date.
type State struct {
	Size            float64
	Level           float64
	Stagnation      float64
	FailedEpisodes  float64
	Episodes        float64
	Restarts        float64
	Gap             float64
	Worsening       float64
	Setback         float64
	Diversity       float64
	ImprovementRate float64
	BudgetLeft      float64
	Thresholds      []float64 // in the order of the names given to Compile
}

// Variable is a field of State under its name in conditions.
type Variable struct {
	Name, Doc string
	Read      func(*State) float64
}

// Variables lists all that a condition can read, besides its document's thresholds.
func Variables() []Variable {
	return []Variable{
		{"size", "elements in a solution", func(s *State) float64 { return s.Size }},
		{"level", "level of the current role", func(s *State) float64 { return s.Level }},
		{"stagnation", "operator calls since the solution last improved", func(s *State) float64 { return s.Stagnation }},
		{"failed_episodes", "episodes since one improved on the best of this restart", func(s *State) float64 { return s.FailedEpisodes }},
		{"episodes", "episodes so far", func(s *State) float64 { return s.Episodes }},
		{"restarts", "restarts so far", func(s *State) float64 { return s.Restarts }},
		{"gap", "how far the solution is above the best, as a fraction", func(s *State) float64 { return s.Gap }},
		{"worsening", "how far it is above the one its episode started from, as a fraction", func(s *State) float64 { return s.Worsening }},
		{"setback", "rank of that worsening among recent ones, from 0 for the mildest to 1", func(s *State) float64 { return s.Setback }},
		{"diversity", "share of recent episodes that ended on a new cost, 0 to 1", func(s *State) float64 { return s.Diversity }},
		{"improvement_rate", "share of recent episodes that improved, 0 to 1", func(s *State) float64 { return s.ImprovementRate }},
		{"budget_left", "share of the evaluations that is left, or else of the lap, 1 to 0", func(s *State) float64 { return s.BudgetLeft }},
	}
}

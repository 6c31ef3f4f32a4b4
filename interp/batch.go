package interp

// Batch is a plan.
type Batch struct{}

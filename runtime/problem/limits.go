package problem

import "fmt"

// Limits on instances. docs/limits.md lists them.
const (
	MaxNodes       = 1_000_000     // of a TSP or CVRP given by coordinates
	MaxMatrixNodes = 6_000         // of an explicit matrix, and of the matrix that a heuristic is given
	MaxFacilities  = 2_000         // of a QAP
	MaxOperations  = 1_000_000     // of a job shop
	MaxDuration    = 1_000_000_000 // of an operation, so that any makespan is exact as a float64
	MaxMagnitude   = 1e12          // of any number in an instance
)

// CheckMatrix says why an instance has no distance matrix to give.
func CheckMatrix(inst Instance) error {
	if MetricOf(inst) == nil {
		return fmt.Errorf("a %s instance has no distance matrix", inst.Kind())
	}
	if inst.Size() > MaxMatrixNodes {
		return fmt.Errorf("%d nodes are above the limit of %d for a distance matrix; geak solve needs no matrix", inst.Size(), MaxMatrixNodes)
	}
	return nil
}

package problem

// Limits on instances. docs/limits.md lists them.
const (
	MaxNodes       = 1_000_000     // of a TSP or CVRP given by coordinates
	MaxMatrixNodes = 6_000         // of an explicit matrix, and of the matrix that a heuristic is given
	MaxFacilities  = 2_000         // of a QAP
	MaxOperations  = 1_000_000     // of a job shop
	MaxDuration    = 1_000_000_000 // of an operation, so that any makespan is exact as a float64
	MaxMagnitude   = 1e12          // of any number in an instance
)

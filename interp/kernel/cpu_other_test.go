//go:build !amd64

package kernel

import "testing"

func eachCPU(t *testing.T, test func(t *testing.T)) { test(t) }

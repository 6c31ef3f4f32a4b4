module geak

go 1.26.0

require (
	github.com/expr-lang/expr v1.18.1
	github.com/rivo/uniseg v0.4.7
	pgregory.net/rapid v1.3.0
)

require (
	github.com/gofrs/flock v0.13.2 // indirect
	golang.org/x/sys v0.49.0 // indirect
)

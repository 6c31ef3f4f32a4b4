// Package spec holds the reference of the gk language, and the conformance cases that test it.
package spec

package interp

import "sync"

// Effects tell the optimiser what a native does besides giving a result.
// A native with none only reads its arguments, and any object that it returns is new.
type Effects uint8

// The effects.
const (
	Mutates Effects = 1 << iota // it changes its first argument
	Views                       // its result may share memory with its first argument
	Acts                        // it draws random numbers or prints
	Total                       // it cannot fail but for fuel, or for memory in proportion to its arguments
)

// Native is an operation written in Go. It must charge for its work; allocating charges for one pass.
type Native struct {
	Name    string
	Run     func(*Call)
	Effects Effects
}

var nativesByName = sync.OnceValue(func() map[string]*Native {
	byName := make(map[string]*Native, 128)
	for _, group := range [][]Native{
		scalarNatives, listNatives, sortNatives, setNatives, dictNatives, valueNatives, arrayNatives, viewNatives,
		elementwiseNatives, reduceNatives, pickNatives, productNatives, randomNatives, routingNatives,
	} {
		for i := range group {
			byName[group[i].Name] = &group[i]
		}
	}
	return byName
})

// LookupNative finds a native, or gives nil.
func LookupNative(name string) *Native { return nativesByName()[name] }

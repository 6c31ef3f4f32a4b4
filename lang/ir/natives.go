package ir

// The natives. Package interp has a Go function for each, in the file named at the head of its group.

// array.go
var (
	ArrayFull   = native("array.full", "number int* -> object", 0)       // (value, lengths...)
	ArrayCopy   = native("array.copy", "object -> object", Total)        // (array)
	ArrayDense  = native("array.dense", "object -> object", Views|Total) // (array), copied only if it has gaps
	ArrayOf     = native("array.of", "object -> object", Copies)         // (nested lists, tuples and arrays)
	ArrayAssign = native("array.assign", "object any", Mutates)          // (array, array or number)
	ArrayConcat = native("array.concat", "object int -> object", Copies) // (list of arrays, axis)
)

// dict.go
var (
	DictNew     = native("dict.new", "-> object", Total)
	DictCopy    = native("dict.copy", "object -> object", Total)
	DictFind    = native("dict.find", "object any* -> int", 0)         // (dict, key): its place, or -1
	DictGet     = native("dict.get", "object any* -> any", 0)          // (dict, key)
	DictSet     = native("dict.set", "object any* any", Mutates)       // (dict, key, value)
	DictRemove  = native("dict.remove", "object any* -> any", Mutates) // (dict, key): its value; with a Text, the order is lost
	DictOfKeys  = native("dict.ofkeys", "object -> object", 0)         // (vector), with values of 0, to stand for a set
	DictDiscard = native("dict.discard", "object any* int", Mutates)   // set.discard for such a dict
	DictValues  = native("dict.values", "object -> object", Total)     // (dict) as a new list
	DictValue   = native("dict.value", "object int -> any", 0)         // (dict, place)
)

// elementwise.go
var (
	ArrayMap    = native("array.map", "object -> object", Total)    // (array)
	ArrayZip    = native("array.zip", "any any -> object", 0)       // (operand, operand)
	ArrayUpdate = native("array.update", "object any", Mutates)     // (array, operand), in place
	ArrayWhere  = native("array.where", "any any any -> object", 0) // (mask, operand, operand)
)

// integer.go
var (
	IntPow   = native("int.pow", "int int -> int", 0)
	IntShift = native("int.shift", "int int -> int", 0)
)

// list.go
var (
	Pack        = native("pack", "any* -> object", Total)                     // (items...) as a list or tuple
	ListOf      = native("list.of", "object -> object", Total)                // (vector)
	ListAppend  = native("list.append", "object any", Mutates)                // (list, item)
	ListInsert  = native("list.insert", "object int any", Mutates)            // (list, index, item)
	ListPop     = native("list.pop", "object int -> any", Mutates)            // (list, index)
	ListSlice   = native("list.slice", "object int int int -> object", 0)     // (vector, start, stop, step)
	ListSplice  = native("list.splice", "object int int int object", Mutates) // (list, start, stop, step, vector)
	ListDelete  = native("list.delete", "object int int int", Mutates)        // (list, start, stop, step)
	ListExtend  = native("list.extend", "object object", Mutates)             // (list, vector)
	ListConcat  = native("list.concat", "object object -> object", 0)         // (vector, vector)
	ListRepeat  = native("list.repeat", "object int -> object", 0)            // (list, times)
	ListReverse = native("list.reverse", "object", Mutates)                   // (list)
	ItemsFind   = native("items.find", "object any -> int", 0)                // (vector, item): its place, or -1
	ItemsRoom   = native("items.room", "int int int -> object", Total)        // (start, stop, items for each) of a loop: an empty list or dict
	ItemsClear  = native("items.clear", "object", Mutates)                    // (list, set or dict)
	ItemsRange  = native("items.range", "int int int -> object", 0)           // (start, step, count) as a list, set or array
)

// pick.go and submatrix.go
var (
	ArrayGather          = native("array.gather", "object int? object -> object", 0) // (vector, indices) or (matrix, index, indices); see gatherLine
	ArrayPick            = native("array.pick", "object any* -> object", 0)          // (array, indices...)
	ArraySubmatrix       = native("array.submatrix", "object object object -> object", 0)
	ArraySubmatrixReduce = native("array.submatrixreduce", "object object object int -> object", 0) // (matrix, rows, columns, axis)
	ArrayPut             = native("array.put", "object any* any", Mutates)                          // (array, indices..., operand)
	ArrayCompress        = native("array.compress", "object object -> object", 0)                   // (array, mask of its shape)
	ArrayDelete          = native("array.delete", "object int -> object", 0)                        // (array, index), flattened
	ArrayExcept          = native("array.except", "object int -> object", Total)                    // (ints, an int to leave out), flattened
	ArrayPutMask         = native("array.putmask", "object object any", Mutates)                    // (array, mask of its shape, operand)
	ArrayNonzero         = native("array.nonzero", "object -> object", Total)                       // (mask): its flat places
)

// product.go
var (
	ArrayMatmul = native("array.matmul", "object object -> any", 0) // (a, b) of rank 1 or 2, both of floats or both of ints
)

// random.go and streams.go. A stream is the number of a module, as a constant, or a generator.
var (
	RandomUniform     = native("random.uniform", "any int* -> any", Acts)         // (stream, lengths...)
	RandomNormal      = native("random.normal", "any int* -> any", Acts)          // (stream, lengths...)
	RandomExponential = native("random.exponential", "any int* -> any", Acts)     // (stream, lengths...)
	RandomBelow       = native("random.below", "any int int* -> any", Acts)       // (stream, n, lengths...)
	RandomWeighted    = native("random.weighted", "any object int* -> any", Acts) // (stream, weights, lengths...): places
	RandomSample      = native("random.sample", "any int int -> object", Acts)    // (stream, n, k): distinct places
	RandomShuffle     = native("random.shuffle", "object any", Acts|Mutates)      // (list or vector, stream)
	RandomSeed        = native("random.seed", "any int int", Acts)                // (stream, seed or None, module)
	RandomGenerator   = native("random.generator", "int int -> object", Acts)     // (seed or None, module)
)

// reduce.go
var (
	ArrayReduce     = native("array.reduce", "object int? -> any", 0)       // (array) or (array, axis)
	ArrayAccumulate = native("array.accumulate", "object -> object", Total) // (array), along its last axis
	ArrayDeviation  = native("array.deviation", "object -> float", Total)   // (floats): the sum of squares about their mean
)

// routing.go
var (
	RoutingMST = native("routing.mst", "object object any -> object", 0) // (matrix, nodes, penalty)
)

// set.go
var (
	SetOf       = native("set.of", "object -> object", 0)             // (vector)
	SetContains = native("set.contains", "object any -> int", 0)      // (set, item)
	SetAdd      = native("set.add", "object any", Mutates)            // (set, item)
	SetDiscard  = native("set.discard", "object any int", Mutates)    // (set, item, whether it must be there)
	SetWithout  = native("set.without", "object any* -> object", 0)   // (set, items...)
	SetCombine  = native("set.combine", "object object -> object", 0) // (set, set); Text is |, &, - or ^
	SetUpdate   = native("set.update", "object object", Mutates)      // the same, in place
)

// sort.go
var (
	ListSort       = native("list.sort", "object object int int?", Mutates)  // (list, keys, reverse, how many are read); the keys may be the list
	ItemsBest      = native("items.best", "object -> int", 0)                // (vector); Text is min or max
	ArraySort      = native("array.sort", "object int? -> object", Total)    // (array)
	ArrayArgsort   = native("array.argsort", "object int? -> object", Total) // (array)
	ArrayPartition = native("array.partition", "object int -> object", 0)    // (array, kth)
)

// value.go, clone.go and print.go
var (
	ValueEqual  = native("value.equal", "any any -> int", 0)
	ValueLess   = native("value.less", "any any -> int", 0)
	ValueClone  = native("value.clone", "any -> any", Total|Copies)
	ValuePrint  = native("value.print", "any*", Acts)      // Text is the separator, a NUL and the end
	ValueReject = native("value.reject", "int any*", Acts) // (a guest's line, the parts of a message)
)

// view.go
var (
	ArrayView      = native("array.view", "object int* -> object", Views)
	ArraySwapAxes  = native("array.swapaxes", "object int int -> object", Views)   // (array, axis, axis)
	ArrayMoveAxis  = native("array.moveaxis", "object int int -> object", Views)   // (array, from, to)
	ArrayReshape   = native("array.reshape", "object int* -> object", Views)       // (array, lengths...)
	ArrayBroadcast = native("array.broadcast", "object int* -> object", Views)     // (array, lengths...)
	ArrayReadOnly  = native("array.readonly", "object -> object", Views|Total)     // (array)
	ArrayDiagonal  = native("array.diagonal", "object int -> object", Views|Total) // (matrix, offset)
)

// fusion.go. Only the emitter makes these, of Fused statements.
var (
	ArrayBuffer = native("array.buffer", "object -> object", Total) // (vector): one as long, with undefined elements
	ArrayFused  = native("array.fused", "any* -> any", Mutates)     // (operands..., a buffer unless it reduces); None if it declines
)

package check

// An iterator is code that the checker emits where it is consumed, so it is as lazy as Python's. One that is
// given a name also keeps its position in a variable, so that each item is consumed once.

import (
	"math"
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// iterator yields items to a loop without storing them: by place if it has a count, else by calling back.
type iterator struct {
	count func() *Value
	at    func(i *Value) *Value
	each  func(body func(item *Value))

	over              *Value // the container whose length a loop must watch
	rigid             bool   // there are several such, whose lengths must stay
	start, stop, step *Value // of a range
	restarts          bool   // each loop over it starts afresh, as over a range or a dict's items

	// A derived iterator makes at most one item of each item of its source, unless it is nested.
	source *Value
	derive func(source *Value, body func(item *Value))
	nested bool

	kept, resumes bool // it has a position; and it can go on from there after a loop has left it early
}

func iteratorValue(it iterator) *Value { return &Value{Type: iteratorType, iterator: &it} }

// IsIterator reports whether v is a range, a generator or the like.
func (v *Value) IsIterator() bool { return v.iterator != nil }

// IsOneShot reports whether v is an iterator that a loop uses up, unlike a range.
func (v *Value) IsOneShot() bool { return v.iterator != nil && !v.iterator.restarts }

// Indexed makes an iterator of count items.
func (c *Checker) Indexed(count *Value, at func(i *Value) *Value) *Value {
	return iteratorValue(iterator{count: func() *Value { return count }, at: at})
}

// Generated makes an iterator from code that emits the loop itself.
func (c *Checker) Generated(each func(body func(item *Value))) *Value {
	return iteratorValue(iterator{each: each})
}

// Derived makes an iterator from code that emits one loop over source, and yields at most once in each iteration.
func (c *Checker) Derived(source *Value, derive func(source *Value, body func(item *Value))) *Value {
	return iteratorValue(iterator{source: source, derive: derive, each: func(body func(*Value)) { derive(source, body) }})
}

// Iter gives iter(v).
func (c *Checker) Iter(v *Value) *Value {
	if v.IsOneShot() {
		return v
	}
	it := c.iteratorOf(v)
	return iteratorValue(iterator{count: it.count, at: it.at, over: it.over})
}

// Walk makes an iterator over the places of v, which gives item(place, v's item) at each.
func (c *Checker) Walk(v *Value, item func(i, item *Value) *Value) *Value {
	if it := c.iteratorOf(v); it.count != nil {
		return iteratorValue(iterator{count: it.count, over: it.over, rigid: it.rigid, at: func(i *Value) *Value { return item(i, it.at(i)) }})
	}
	place := c.NewCell(c.Int(0))
	return c.Derived(v, func(source *Value, body func(*Value)) {
		c.Each(source, func(v *Value) {
			i := place.Get()
			place.Set(c.Binary("+", i, c.Int(1)))
			body(item(i, v))
		})
	})
}

// View makes a view of a dict, which gives item(place, key) for each key that it has when a loop walks it.
// A list that holds the same now, or nil, stands for the view where it is used at once.
func (c *Checker) View(dict, list *Value, item func(i, key *Value) *Value) *Value {
	view := c.Walk(dict, item)
	if view.iterator.restarts = true; list == nil {
		return view
	}
	return &Value{Type: list.Type, Var: list.Var, view: view}
}

// Zipped gives zip(sources...).
func (c *Checker) Zipped(sources []*Value) *Value {
	iterators := make([]*Value, len(sources))
	for k, source := range sources {
		iterators[k] = c.Iter(source)
	}
	if slices.ContainsFunc(iterators, func(v *Value) bool { return v.iterator.count == nil }) {
		return c.zipLazily(iterators)
	}
	zip := iterator{rigid: slices.ContainsFunc(iterators, func(v *Value) bool { return v.iterator.over != nil || v.iterator.rigid })}
	zip.count = func() *Value {
		shortest := iterators[0].iterator.count()
		for _, v := range iterators[1:] {
			shortest = c.Zip("min", types.Int, shortest, v.iterator.count())
		}
		return shortest
	}
	zip.at = func(i *Value) *Value {
		row := make([]*Value, len(iterators))
		for k, v := range iterators {
			row[k] = v.iterator.at(i)
		}
		return c.Tuple(row...)
	}
	return iteratorValue(zip)
}

// zipLazily loops over one iterator, and takes an item of each other in turn. That one is the first, unless
// another cannot be taken up again.
func (c *Checker) zipLazily(iterators []*Value) *Value {
	driver := 0
	for k, v := range iterators {
		if k > 0 && !v.iterator.resumable() {
			if !iterators[driver].iterator.resumable() {
				c.Errorf("unsupported", "make one a list with list(...)", "gk cannot walk two iterators in step if each has nested loops")
			}
			driver = k
		}
	}
	for k, v := range iterators {
		if k != driver {
			iterators[k] = c.kept(v)
		}
	}
	derive := func(source *Value, body func(*Value)) {
		c.Block(func(leave func()) {
			take := func(others []*Value) (row []*Value) {
				for _, other := range others {
					row = append(row, c.Next(other, func() *Value {
						leave()
						return nil
					}))
				}
				return row
			}
			// As in Python, the iterators before the driver give their items before it does.
			before := c.NewCell(c.Tuple(take(iterators[:driver])...))
			c.Each(source, func(item *Value) {
				body(c.Tuple(slices.Concat(c.Unpack(before.Get(), driver), []*Value{item}, take(iterators[driver+1:]))...))
				if driver > 0 && c.env != nil {
					before.Set(c.Tuple(take(iterators[:driver])...))
				}
			})
		})
	}
	return c.Derived(iterators[driver], derive)
}

// resumable reports whether a loop can leave the iterator and another go on from there, once it is kept.
func (it *iterator) resumable() bool {
	switch {
	case it.kept:
		return it.resumes
	case it.derive != nil && !it.nested:
		return it.source.iterator == nil || it.source.iterator.resumable()
	}
	return it.count != nil
}

// Next gives the next item of an iterator, or if there is none, exhausted().
func (c *Checker) Next(v *Value, exhausted func() *Value) *Value {
	var end label
	c.reachable(func() { c.Each(v, func(item *Value) { c.jump(&end, item) }) })
	c.reachable(func() { c.jump(&end, exhausted()) })
	return c.result(c.bind(&end), "the next item")
}

// kept gives an iterator in a form that remembers how far it has been consumed.
func (c *Checker) kept(v *Value) *Value {
	it := v.iterator
	switch {
	case it.kept || it.restarts:
		return v
	case it.count != nil:
		return c.positioned(it)
	case it.derive != nil && !it.nested:
		source := c.kept(c.Iter(it.source))
		v = c.Derived(source, it.derive)
		v.iterator.kept, v.iterator.resumes = true, source.iterator.resumes
		return v
	}
	// The position in nested loops cannot be kept, only whether they have started and ended.
	started, ended := c.NewCell(c.Bool(false)), c.NewCell(c.Bool(false))
	return iteratorValue(iterator{kept: true, each: func(body func(*Value)) {
		c.If(c.Unary("not", ended.Get()), func() {
			c.Require(c.Unary("not", started.Get()), "gk cannot go on with this iterator from where it was left: make it a list")
			started.Set(c.Bool(true))
			it.each(body)
			ended.Set(c.Bool(true))
		})
	}})
}

func (c *Checker) positioned(it *iterator) *Value {
	position := c.NewCell(c.Int(0))
	return iteratorValue(iterator{kept: true, resumes: true, each: func(body func(*Value)) {
		var done label
		c.loop(&ir.Stmt{}, func() {
			i := position.Get()
			c.branch(c.Compare("<", i, it.count()), false, &done)
			position.Set(c.Binary("+", i, c.Int(1)))
			body(it.at(i))
		})
		c.bind(&done)
		position.Set(c.Int(math.MaxInt64))
	}})
}

// lasting is Stored for a value that can be read again, which a generator as a list would then wrongly be.
func (c *Checker) lasting(v *Value) *Value {
	if v.IsOneShot() && c.frame.library == "" {
		c.Errorf("unsupported", "make it a list with list(...)", "an iterator cannot be put in a container, or pass to or from a recursive function")
	}
	stored := c.Stored(v)
	if v.iterator != nil && v.iterator.step != nil {
		stored.Type.Range = true
	}
	return stored
}

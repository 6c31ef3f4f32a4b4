package binding

import "errors"

// Meter gathers the fuel that a binding's work costs: about one unit a nanosecond.
// Its zero value is a meter without limits.
type Meter struct {
	// Pay takes the fuel. It unwinds the stack if the budget is spent.
	Pay func(fuel int64)
	// Stop is for a problem that runs programs of its own to poll. When it reports true, the
	// problem calls Abort with ErrSpent.
	Stop func() bool

	total, settled int64
}

// Add records work.
func (m *Meter) Add(fuel int) { m.total += int64(fuel) }

// Total is all the work recorded so far.
func (m *Meter) Total() int64 { return m.total }

// Settle pays for the work recorded. As it may unwind, a binding calls it only where its state
// is whole, and only in work so long that the deadline must be able to cut it short.
func (m *Meter) Settle() {
	fuel := m.total - m.settled
	m.settled = m.total
	if fuel > 0 && m.Pay != nil {
		m.Pay(fuel)
	}
}

// Unbroken does work that would be lost if it were cut short, and leaves its fuel for the next Settle.
func (m *Meter) Unbroken(work func()) {
	pay, settled := m.Pay, m.settled
	defer func() { m.Pay, m.settled = pay, settled }()
	m.Pay = nil
	work()
}

// ErrSpent ends a search whose budget is spent.
var ErrSpent = errors.New("the budget is spent")

type aborted struct{ err error }

// Abort ends the search from any depth, an operator's call of ctx included. It does not return.
func Abort(err error) { panic(aborted{err}) }

// Guard runs a search, and returns the error that it was aborted with, if any.
func Guard(search func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case aborted:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	search()
	return nil
}

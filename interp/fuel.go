package interp

import "fmt"

// pollInterval is how much fuel is burnt between two calls of Config.Stop.
const pollInterval = 100_000

// nativeFuel is the price of calling a native, before its work.
const nativeFuel = 8

// meter counts fuel. Charges come out of a small tank, so that the common case is one subtraction.
type meter struct {
	tank    int64
	reserve int64 // what is left besides the tank
	granted int64 // all fuel used, and all that is left
}

func (f *meter) used() int64 { return f.granted - f.tank - f.reserve }

func (f *meter) setLeft(left int64) {
	f.tank = min(left, pollInterval)
	f.reserve = left - f.tank
}

// Charge takes fuel for work that is about to be done. It does not return if too little is left.
func (c *Call) Charge(fuel int64) {
	if c.tank -= fuel; c.tank < 0 {
		c.refill(fuel)
	}
}

// refill settles a charge that overdrew the tank. A refused charge is not counted.
func (c *Call) refill(charge int64) {
	c.tank += charge
	left := c.tank + c.reserve
	if charge > left {
		c.fail(OutOfFuel, fmt.Sprintf("out of fuel after %d units: the program loops without end or does too much work", c.used()))
	}
	if c.config.Stop != nil && c.config.Stop() {
		c.fail(Stopped, "stopped")
	}
	c.setLeft(left - charge)
}

// work charges for n steps that take about a nanosecond each.
func (c *Call) work(n int) { c.Charge(int64(n)) }

// sweep charges for a pass of a vector kernel over n words.
func (c *Call) sweep(n int) { c.Charge(int64(n>>2) + 1) }

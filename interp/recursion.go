package interp

// MaxDepth is how deep recursive calls can nest, as in CPython.
const MaxDepth = 1000

// frame is a recursive call under way. Functions have fixed registers, so a call saves those still needed.
type frame struct {
	saved  *Site
	base   int // where they are in the stack
	resume int
}

func (c *Call) save(site *Site) {
	if len(c.frames) == MaxDepth {
		c.Failf("recursion is deeper than %d calls", MaxDepth)
	}
	if int64(8*len(c.stack)) > c.config.Memory/4 {
		c.outOfMemory()
	}
	c.work(nativeFuel + 2*len(site.Args))
	c.frames = append(c.frames, frame{saved: site, base: len(c.stack)})
	for _, r := range site.Args {
		c.stack = append(c.stack, c.regs[r])
	}
}

// leave ends the innermost call with a result, and tells where to go on.
func (c *Call) leave(result Word) int {
	f := c.frames[len(c.frames)-1]
	for i, r := range f.saved.Args {
		c.regs[r] = c.stack[f.base+i]
	}
	c.stack, c.frames = c.stack[:f.base], c.frames[:len(c.frames)-1]
	c.regs[c.code.Instrs[f.resume-1].A] = result
	return f.resume
}

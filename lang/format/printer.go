package format

import (
	"bytes"
	"unicode/utf8"
)

const (
	lineWidth  = 120
	indentUnit = "    "
	// maxFolds bounds how often the same text is printed again while brackets are folded.
	maxFolds = 4
)

type printer struct {
	out       []byte
	lineStart int
	indent    int
	folds     int  // how many folded brackets are open
	flat      bool // brackets are not folded
	canonical bool
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
}

func (p *printer) startLine() {
	p.lineStart = len(p.out)
	for range p.indent {
		p.write(indentUnit)
	}
}

func (p *printer) breakLine() {
	p.write("\n")
	p.startLine()
}

// blankLines ends the output with at least n blank lines, unless it is empty.
func (p *printer) blankLines(n int) {
	for len(p.out) > 0 && len(p.out)-len(bytes.TrimRight(p.out, "\n")) <= n {
		p.write("\n")
	}
}

func (p *printer) fits() bool {
	line := p.out[p.lineStart:]
	return len(line) <= utf8.UTFMax*lineWidth && utf8.RuneCount(line) <= lineWidth
}

func (p *printer) flatly(print func()) {
	flat := p.flat
	p.flat = true
	print()
	p.flat = flat
}

func (p *printer) separated(separator string, count int, item func(i int)) {
	for i := range count {
		if i > 0 {
			p.write(separator, " ")
		}
		item(i)
	}
}

func (p *printer) joined(count int, item func(i int)) { p.separated(",", count, item) }

func (p *printer) bracket(open, end string, count int, item func(i int)) {
	p.group(open, ",", end, count, item)
}

// group prints items in brackets: on the current line if they fit, else together on a line of their
// own, else one to a line. Short groups stay, since folding them gains nothing.
func (p *printer) group(open, separator, end string, count int, item func(i int)) {
	together := func() { p.flatly(func() { p.separated(separator, count, item) }) }
	p.write(open)
	defer p.write(end)
	start := len(p.out)
	if together(); p.flat || p.folds == maxFolds || p.fits() || len(p.out)-start < lineWidth/3 {
		return
	}
	p.out = p.out[:start]
	p.indent, p.folds = p.indent+1, p.folds+1
	p.breakLine()
	if together(); !p.fits() {
		p.out = p.out[:start]
		for i := range count {
			p.breakLine()
			item(i)
			p.write(separator)
		}
	}
	p.indent, p.folds = p.indent-1, p.folds-1
	p.breakLine()
}

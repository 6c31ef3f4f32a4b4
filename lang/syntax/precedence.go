package syntax

// Level is how tightly an operator binds. The parser and the formatter share it.
type Level uint8

// The levels, loosest first.
const (
	WalrusLevel Level = iota
	LambdaLevel
	IfElseLevel
	OrLevel
	AndLevel
	NotLevel
	CompareLevel
	BitOrLevel
	BitXorLevel
	BitAndLevel
	ShiftLevel
	SumLevel
	ProductLevel
	UnaryLevel
	PowerLevel
	AtomLevel
)

// Level tells how tightly the outermost operator of e binds.
func (e *Expr) Level() Level {
	switch e.Kind {
	case Walrus:
		return WalrusLevel
	case Lambda:
		return LambdaLevel
	case IfElse:
		return IfElseLevel
	case Compare:
		return CompareLevel
	case Logical, Binary:
		return infixLevel(e.Text)
	case Unary:
		if e.Text == "not" {
			return NotLevel
		}
		return UnaryLevel
	}
	return AtomLevel
}

// infixLevel is the lowest level for a token that is no infix operator.
func infixLevel(op string) Level {
	switch op {
	case "if":
		return IfElseLevel
	case "or":
		return OrLevel
	case "and":
		return AndLevel
	case "<", ">", "<=", ">=", "==", "!=", "in", "not", "is":
		return CompareLevel
	case "|":
		return BitOrLevel
	case "^":
		return BitXorLevel
	case "&":
		return BitAndLevel
	case "<<", ">>":
		return ShiftLevel
	case "+", "-":
		return SumLevel
	case "*", "/", "//", "%", "@":
		return ProductLevel
	case "**":
		return PowerLevel
	}
	return WalrusLevel
}

package check

import (
	"slices"
	"strings"

	"geak/lang/format"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// Call is a call of a builtin, with an argument for each parameter.
type Call struct {
	*Checker
	Name string
	Args []*Value
}

// Arg gives argument i, which must not be None when the program runs.
func (c *Call) Arg(i int) *Value { return c.Present(c.Args[i]) }

// Has reports whether argument i is anything but the literal None.
func (c *Call) Has(i int) bool { return c.Args[i].Kind() != types.NoneKind }

// Flag gives argument i, which must be True or False as written.
func (c *Call) Flag(i int) bool {
	flag, known := c.Truth(c.Args[i]).ConstInt()
	if !known {
		c.Errorf("not-constant", "write True or False", "this option of %s must be known before the program runs", c.Name)
	}
	return flag != 0
}

// Wrong refuses argument i. It does not return.
func (c *Call) Wrong(i int, needed string) {
	c.Errorf("type-mismatch", "", "%s needs %s here, not %s", c.Name, needed, c.Args[i].Type)
}

// Host emits a call of one of the host's methods. A list that it returns can widen like any other.
func (c *Checker) Host(call *ir.Stmt, result *types.Type, args ...*Value) *Value {
	if result = pythonType(result); result == nil || result.Kind != types.ListKind {
		return c.do(call, result, args...)
	}
	t := c.Container(types.ListKind)
	if c.hold(t, &t.Elem, result.Elem); differs(result.Elem, t.Elem) {
		return c.AdmitAll(&Value{Type: t}, c.do(call, result, args...)).As(t)
	}
	return c.do(call, t, args...)
}

// spreadPrefix starts the name of the builtin that stands for f(*items), and takes the items as one argument.
const spreadPrefix = "_spread."

type arguments struct {
	values []*Value
	names  []string // of the last ones
}

func (c *Checker) call(e *syntax.Expr) *Value {
	if module := inlineImport(e); module != "" {
		return c.member(module)
	}
	function := c.expr(e.Args[0])
	if function == invalidFunction {
		c.callInvalid(e)
	}
	if function.path == "dict" && len(e.Args) > 1 && e.Args[1].Kind == syntax.Keyword {
		return c.display(keywordDict(e))
	}
	var args arguments
	for i, arg := range e.Args[1:] {
		switch arg.Kind {
		case syntax.Keyword:
			args.values, args.names = append(args.values, c.keywordArgument(function, arg)), append(args.names, arg.Text)
		case syntax.Starred:
			room := c.arity(function) - len(args.values) - len(e.Args[i+2:])
			if slices.ContainsFunc(e.Args[i+2:], isStarred) {
				room = 0
			}
			spread := c.Present(c.expr(arg.Args[0]))
			alone := i == 0 && (len(e.Args) == 2 || e.Args[2].Kind == syntax.Keyword)
			if gathering := spreadPrefix + function.path; alone && spread.Kind() != types.TupleKind && c.config.Library.byName[gathering] != nil {
				function, args.values = &Value{Type: functionType, path: gathering, receiver: function.receiver}, []*Value{spread}
			} else {
				args.values = append(args.values, c.spreadArgument(spread, room)...)
			}
		case syntax.FString:
			args.values = append(args.values, c.formatted(function, arg)...)
		default:
			args.values = append(args.values, c.plainArgument(function, arg))
		}
	}
	return c.apply(function, args)
}

// keywordDict gives the display that dict(a=1, b=2) stands for.
func keywordDict(call *syntax.Expr) *syntax.Expr {
	dict := &syntax.Expr{Kind: syntax.Dict}
	for _, keyword := range call.Args[1:] {
		dict.Args = append(dict.Args, &syntax.Expr{Kind: syntax.String, Text: keyword.Text}, keyword.Args[0])
	}
	return dict
}

// plainArgument reads the list in np.vstack([matrix, row]) as a tuple, whose items may differ in type.
func (c *Checker) plainArgument(function *Value, e *syntax.Expr) *Value {
	const fewItems = 8
	joins := function.path == "np.concatenate" || strings.HasPrefix(function.path, "np.") && strings.HasSuffix(function.path, "stack")
	if joins && e.Kind == syntax.List && len(e.Args) <= fewItems && !slices.ContainsFunc(e.Args, isStarred) {
		return c.Tuple(c.exprs(e.Args)...)
	}
	if isNumPyName(function.path) && (e.Kind == syntax.List || e.Kind == syntax.ListComp) {
		defer func(was bool) { c.fleeting = was }(c.fleeting)
		c.fleeting = true
	}
	return c.expr(e)
}

func isStarred(e *syntax.Expr) bool { return e.Kind == syntax.Starred }

// arity is how many arguments a function takes, or 0 if that is not fixed.
func (c *Checker) arity(function *Value) int {
	var params []*syntax.Param
	switch b := c.config.Library.byName[function.path]; {
	case function.closure != nil:
		params = function.closure.def.Params
	case function.path == "math.hypot":
		return 2 // points are planar
	case b != nil && function.receiver == nil:
		if params = b.definition().Params; b.Bound {
			params = params[1:]
		}
		if out := slices.IndexFunc(params, func(p *syntax.Param) bool { return p.Name == "out" }); out >= 0 {
			params = params[:out]
		}
	}
	if slices.ContainsFunc(params, func(p *syntax.Param) bool { return p.Default != nil || p.Name[0] == '*' }) {
		return 0
	}
	return len(params)
}

// spreadArgument gives the arguments that *v stands for. A list or an array must fill the room that the
// call has left, which is not positive if it is unknown.
func (c *Checker) spreadArgument(v *Value, room int) []*Value {
	if v.Kind() == types.TupleKind {
		return c.Unpack(v, len(v.Type.Items))
	}
	if room > 0 && !v.Type.IsNumber() {
		return c.Unpack(v, room)
	}
	c.Errorf("unsupported", "write the arguments out", "this call takes no fixed number of arguments, so * needs a tuple and not %s", article(v.Type))
	return nil
}

// Apply calls a function value.
func (c *Checker) Apply(function *Value, args ...*Value) *Value {
	return c.apply(function, arguments{values: args})
}

// CallBuiltin calls a builtin by its name.
func (c *Checker) CallBuiltin(name string, args ...*Value) *Value {
	return c.callBuiltin(c.config.Library.byName[name], arguments{values: args})
}

// Builtin gives a builtin or a module as a value.
func (c *Checker) Builtin(name string) *Value { return c.member(name) }

// Receiver gives the object that a bound method, such as d.get, belongs to, or nil.
func (v *Value) Receiver() *Value { return v.receiver }

func (c *Checker) apply(function *Value, args arguments) *Value {
	if function.closure != nil {
		return c.callClosure(function.closure, args)
	}
	if function.Type.Required().IsFunctions() {
		return c.callStored(c.Present(function), args)
	}
	if function.path == "" {
		c.Errorf("not-callable", "does a variable hide a function of the same name?", "%s cannot be called", article(function.Type))
	}
	if function.receiver != nil && function.receiver.tag != nil {
		return c.on(function.receiver, func(v *Value) *Value { return c.apply(c.Attribute(v, function.path), args) })
	}
	b := c.config.Library.byName[function.path]
	if function.receiver != nil {
		args.values = append([]*Value{function.receiver}, args.values...)
		if function.receiver.Kind() == types.HostKind {
			b = c.config.Methods.byName[function.path]
		}
	} else if b != nil && b.Bound {
		args.values = append([]*Value{c.member(b.Name[:strings.LastIndexByte(b.Name, '.')])}, args.values...)
	}
	if b == nil {
		c.unknownMember(function.path)
	}
	return c.callBuiltin(b, args)
}

// bindArguments gives a value for each parameter of def.
func (c *Checker) bindArguments(def *syntax.Stmt, args arguments, fallback func(param int) *Value) []*Value {
	values := make([]*Value, len(def.Params))
	positional := args.values[:len(args.values)-len(args.names)]
	rest := positional
	for i, param := range def.Params {
		if param.Name[0] == '*' {
			values[i], rest = c.Tuple(rest...), nil
		} else if len(rest) > 0 && !param.KeywordOnly {
			values[i], rest = rest[0], rest[1:]
		}
	}
	if len(rest) > 0 {
		c.Errorf("arguments", usage(def), "%s got too many arguments", def.Name)
	}
	for k, name := range args.names {
		i := slices.IndexFunc(def.Params, func(param *syntax.Param) bool { return param.Name == name })
		if i < 0 {
			c.Errorf("arguments", usage(def), "%s has no parameter %s", def.Name, name)
		} else if values[i] != nil {
			c.Errorf("arguments", usage(def), "%s got %s twice", def.Name, name)
		}
		values[i] = args.values[len(positional)+k]
	}
	for i, param := range def.Params {
		if values[i] == nil && param.Default == nil {
			c.Errorf("arguments", usage(def), "%s needs an argument for %s", def.Name, param.Name)
		} else if values[i] == nil {
			values[i] = fallback(i)
		}
	}
	return values
}

func usage(def *syntax.Stmt) string {
	var names []string
	for _, param := range def.Params {
		if param.KeywordOnly && !slices.Contains(names, "*") {
			names = append(names, "*")
		}
		if names = append(names, param.Name); param.Default != nil {
			names[len(names)-1] += "=" + format.Expr(param.Default)
		}
	}
	return "its parameters are (" + strings.Join(names, ", ") + ")"
}

// Attribute gives v.name.
func (c *Checker) Attribute(v *Value, name string) *Value {
	if v.path != "" && v.receiver == nil {
		path := v.path + "." + name
		if !c.config.Library.has(path) || name[0] == '_' && c.frame.library == "" {
			c.unknownMember(path)
		}
		return c.member(path)
	}
	if f := v.closure; f != nil && f.memo != nil && name == "cache_clear" {
		return &Value{Type: functionType, path: "functools._clear", receiver: f.memo}
	}
	if v.tag != nil {
		if b := c.config.Library.method("ndarray", name); b == nil || b.Property {
			return c.on(v, func(v *Value) *Value { return c.Attribute(v, name) })
		}
		return &Value{Type: functionType, path: name, receiver: v}
	}
	v = c.Present(v)
	library, owner := c.config.Library, v.Kind().String()
	switch {
	case v.Type.IsRecord():
		owner = "_record"
	case v.Type.IsTuple():
		owner = "tuple"
	case v.Kind() == types.HostKind && v.Var != nil:
		library, owner = c.config.Methods, v.Type.Name
	case v.Kind() == types.InstanceKind || v.Kind() == types.DictKind && library.method(v.Type.Name, name) != nil:
		owner = v.Type.Name
	case v.Type.IsNumber():
		owner = "number"
	case v.nodes && library.method(owner, name) == nil && setQueries[name]:
		v, owner = c.SetOf(v), "set"
	}
	b := library.method(owner, name)
	if b == nil {
		c.unknownAttribute(v, library.members(owner), name)
	}
	if b.Property {
		return c.callBuiltin(b, arguments{values: []*Value{v}})
	}
	return &Value{Type: functionType, path: b.Name, receiver: v}
}

// setQueries are the methods of a set that the slot's nodes have in any form.
var setQueries = map[string]bool{
	"union": true, "intersection": true, "difference": true, "issubset": true, "issuperset": true, "isdisjoint": true,
}

package task

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/eval"
	"geak/runtime/problem"
)

// JudgeFault words a failure of the problem's own code, as a diag.List for the task's document.
func (t *Task) JudgeFault(fault *problem.JudgeError) diag.List {
	return diag.List{{Code: "task-error", Pos: t.startOf(fault.Line), Message: fault.Error()}}
}

// faultAt makes a diagnostic of an error, at a declaration of the task.
func (t *Task) faultAt(keyword, code string, err error) diag.List {
	pos := t.solve.Pos
	syntax.Walk(t.statements, func(s *syntax.Stmt) bool {
		if s.Kind == syntax.Declaration && s.Name == keyword {
			pos = s.Pos
		}
		return s.Kind == syntax.Declaration
	})
	return diag.List{{Code: code, Pos: pos, Message: err.Error()}}
}

// startOf gives the place where a line of the document starts.
func (t *Task) startOf(line int) diag.Pos {
	text := t.line(line)
	return diag.Pos{Line: line, Column: 1 + len(text) - len(strings.TrimLeft(text, " \t"))}
}

// line gives a line of the document, or "".
func (t *Task) line(line int) string {
	if lines := strings.Split(diag.PlainLines(t.Text), "\n"); line >= 1 && line <= len(lines) {
		return lines[line-1]
	}
	return ""
}

// Try runs the seeds on instances, and gives their results. If one fails, the task is unfit for use, and the
// error is a diag.List with the line of its document.
func (t *Task) Try(ctx context.Context, e eval.Evaluator, settings Settings, seed uint64, instances ...problem.Instance) ([]eval.Result, error) {
	var tasks []eval.Task
	for _, inst := range instances {
		tasks = append(tasks, eval.Task{Job: &Solve{Ref: t.Ref(), Settings: settings}, Instance: inst, Seed: seed})
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var results []eval.Result
	var fault error
	err := e.Evaluate(ctx, tasks, func(i int, result eval.Result) {
		if results = append(results, result); result.Status != eval.OK && !result.Interrupted && fault == nil {
			fault = t.Failure(instances[i], result)
			stop()
		}
	})
	if err = cmp.Or(fault, err); err != nil {
		return nil, err
	}
	return results, nil
}

// Failure words a failure that is the task's, as a diag.List for its document.
func (t *Task) Failure(inst problem.Instance, result eval.Result) diag.List {
	d := diag.Diagnostic{Code: "task-error", Pos: t.solve.Pos, Message: fmt.Sprintf("the task %s fails on %s: %s", t.Name, inst.Name(), result.Error)}
	if result.Status != eval.TaskError {
		d.Message = fmt.Sprintf("the task %s fails with its own seed on %s: %s", t.Name, inst.Name(), result.Error)
	}
	if result.InTask {
		d.Pos = t.startOf(result.Line)
	}
	return diag.List{d}
}

// BlockFault places a fault that the synthesizer finds in Blocks: at the block that it names.
func (t *Task) BlockFault(err error) diag.List {
	faults := t.faultAt("blocks", "bad-block", err)
	syntax.Walk(t.statements, func(s *syntax.Stmt) bool {
		if s.Kind == syntax.Def && strings.Contains(strings.ReplaceAll(err.Error(), ",", " ")+" ", "block "+s.Name+" ") {
			faults[0].Pos = s.Pos
		}
		return s.Kind == syntax.Declaration
	})
	return faults
}

package main

import (
	"context"
	"errors"
	"path/filepath"

	"geak/runtime/graph/condition"
	"geak/runtime/graph/learn"
	"geak/runtime/graph/query"
	"geak/runtime/graph/snapshot"
)

type queryCmd struct {
	Snapshot string   `arg:"" help:"A snapshot or a schema: a file, a run folder or std:NAME."`
	Question string   `arg:"" optional:"" default:"overview" enum:"overview,summary,paths,roles,weak,edges,edge,operators,rules,thresholds,json,dot" help:"One of: ${enum}."`
	Roles    []string `arg:"" optional:"" name:"role" help:"For edge: FROM and TO. For paths: the role to start at."`
	Where    string   `placeholder:"EXPR" help:"Keep the rows for which this holds, such as 'pheromone > 0.5'. The names are the columns'."`
	Top      positive `placeholder:"N" help:"Keep the first N rows (default: 5 paths, and all of the rest)."`
	Length   positive `placeholder:"N" help:"Roles in a path (default: until it has met every category)."`
	commonFlags
}

const defaultPaths = 5

func (c *queryCmd) Run(context.Context) error {
	switch {
	case c.Question == "edge" && len(c.Roles) != 2:
		return usagef("edge takes two roles: geak query SNAPSHOT edge FROM TO")
	case c.Question == "paths" && len(c.Roles) > 1, c.Question != "paths" && c.Question != "edge" && len(c.Roles) > 0:
		return usagef("unexpected argument %s", c.Roles[len(c.Roles)-1])
	case c.Where != "" && (c.Question == "overview" || c.Question == "json"):
		return usagef("--where needs a question whose answer has rows, such as edges")
	}
	if inRun := filepath.Join(c.Snapshot, learn.SnapshotFile); fileExists(inRun) {
		c.Snapshot = inRun
	}
	s, err := snapshot.Load(c.Snapshot)
	switch {
	case err != nil:
		return err
	case c.Question != "overview":
		return c.answer(s, c.Question)
	case c.JSON: // the overview's rows are of four kinds, which a reader could not tell apart
		return c.answer(s, "json")
	}
	for i, question := range []string{"summary", "paths", "weak", "rules"} {
		if i > 0 {
			printf("")
		}
		if err := c.answer(s, question); err != nil {
			return err
		}
	}
	return nil
}

func (c *queryCmd) answer(s *snapshot.Snapshot, question string) error {
	switch question {
	case "summary":
		return printRows(c, []query.Summary{query.Summarise(s)}, 1)
	case "paths":
		paths, err := query.Paths(s, append(c.Roles, s.Schema.RoleName(snapshot.Start))[0], int(c.Length))
		if err != nil {
			return usageError{err}
		}
		return printRows(c, paths, defaultPaths)
	case "roles":
		return printRows(c, query.Roles(s), 0)
	case "weak":
		return printRows(c, query.WeakRoles(s), 0)
	case "edges":
		return printRows(c, query.Edges(s), 0)
	case "edge":
		edge, err := query.Judge(s, c.Roles[0], c.Roles[1])
		if err != nil {
			return usageError{err}
		}
		return printRows(c, []query.Edge{edge}, 1)
	case "operators":
		return printRows(c, query.Operators(s), 0)
	case "rules":
		return printRows(c, query.Rules(s), 0)
	case "thresholds":
		return printRows(c, query.Thresholds(s), 0)
	case "json":
		return printJSON(query.JSON(s))
	}
	edges, err := keepRows(c, query.Edges(s), 0)
	if err == nil {
		printf("%s", query.DOT(s, edges))
	}
	return err
}

// keepRows applies --where and --top, whose default is top; 0 keeps all.
func keepRows[Row any](c *queryCmd, rows []Row, top int) ([]Row, error) {
	if c.Where != "" {
		var err error
		if rows, err = query.Where(rows, c.Where); errors.As(err, new(*condition.Error)) {
			return nil, usagef("--where: %v", err)
		} else if err != nil {
			return nil, err
		}
	}
	if top = c.Top.or(top); top > 0 && top < len(rows) {
		rows = rows[:top]
	}
	return rows, nil
}

func printRows[Row any](c *queryCmd, rows []Row, top int) error {
	rows, err := keepRows(c, rows, top)
	if err != nil {
		return err
	}
	if !c.JSON {
		return printTable(query.Table(rows))
	}
	return printJSONLines(rows)
}

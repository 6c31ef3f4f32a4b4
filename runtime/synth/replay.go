package synth

import (
	"context"
	"fmt"
	"sync"

	"geak/runtime/journal"
)

// Replay is the Source that gives the replies of a recorded run. It goes by a request's ID and not by its
// prompt, so a recording outlives a change of wording.
type Replay struct {
	dir       string
	exchanges map[string]*journal.Exchange
	prompted  bool
	notify    func(string)
	strayed   sync.Once
}

// NewReplay reads the run in dir. Notify, which may be nil, hears of the first request that it never made.
func NewReplay(dir string, notify func(string)) (*Replay, error) {
	log, err := journal.Read(dir)
	if err != nil {
		return nil, err
	}
	if len(log.Exchanges) == 0 {
		return nil, fmt.Errorf("the run in %s recorded no reply", dir)
	}
	replay := &Replay{dir: dir, exchanges: map[string]*journal.Exchange{}, prompted: log.Usage().Total() > 0, notify: notify}
	for _, exchange := range log.Exchanges {
		replay.exchanges[exchange.ID] = exchange
	}
	return replay, nil
}

// ReadsPrompts says what the recorded source did, so that the same requests are made again.
func (r *Replay) ReadsPrompts() bool { return r.prompted }

// Ask looks the reply up. A request that the recorded run never made is counted as unanswered.
func (r *Replay) Ask(_ context.Context, request Request) (Reply, error) {
	exchange := r.exchanges[request.ID]
	if exchange == nil {
		failure := fmt.Sprintf("the run in %s has no reply to %s", r.dir, request.ID)
		if r.notify != nil {
			r.strayed.Do(func() { r.notify(failure + ", so this run does not repeat it: that takes the same command and flags") })
		}
		return Reply{Model: "replay", Failure: failure}, nil
	}
	return Reply{Text: exchange.Reply, Model: exchange.Model, Usage: exchange.Usage, CutOff: exchange.CutOff, Base: exchange.Base, Failure: exchange.Failure}, nil
}

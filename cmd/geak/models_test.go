//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"geak/runtime/journal"
	"geak/runtime/synth"
)

// severalModels is a run of the models a and b, each at its own address.
func severalModels(t *testing.T, first, second string, flags ...string) (args []string, dir string) {
	dir = filepath.Join(t.TempDir(), "run")
	return append([]string{"evolve", "tsp.greedy", "--run", dir, "--model", "a,b", "--base-url", first, "--base-url", second,
		"--train", "tsp:rue:20x4", "--test", "tsp:rue:6x1", "--evals", "30", "--polish", "1", "--size", "1"}, flags...), dir
}

func accountsOf(t *testing.T, p *process) []synth.Account {
	t.Helper()
	p.expect(t, 0, `"models"`)
	var result struct{ Models []synth.Account }
	output := p.output.String()
	if err := json.Unmarshal([]byte(output[strings.Index(output, `{"`):]), &result); err != nil {
		t.Fatal(err)
	}
	return result.Models
}

func TestModelsAreChosenByGainForTheirCost(t *testing.T) {
	good := newChatServer(t)
	useless := newMeddledServer(t, func(w http.ResponseWriter, _ int, body []byte) bool {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"No."}}],"usage":{"prompt_tokens":%d,"completion_tokens":30}}`, len(body)/4)
		return true
	})
	args, _ := severalModels(t, useless.URL, good.URL, "--json")
	if a := accountsOf(t, startGeak(t, "", args...)); a[0].Valid != 0 || a[0].Programs == 0 || a[0].Programs > 5 || a[0].Programs+a[1].Programs != 30 {
		t.Errorf("a useless model beside a good one: %+v", a)
	}

	args, dir := severalModels(t, good.URL, good.URL, "--json", "--price", "20,100", "--price", "2,10")
	a := accountsOf(t, startGeak(t, "", args...))
	for i, factor := range []int{10, 1} {
		if u := a[i].Usage; u.Money != journal.Money(factor*(2*u.Prompt+10*u.Reply))*journal.MoneyOf(1e-6) {
			t.Errorf("the price is wrong in %+v", a[i])
		}
	}
	if a[0].Programs == 0 || a[0].Programs > 5 || a[0].Usage.Plus(a[1].Usage) != readLog(t, dir).Usage() {
		t.Errorf("a dear model beside a cheap one: %+v", a)
	}
}

func TestSeveralModelsShareACapSurviveAKillAndReplay(t *testing.T) {
	server := newChatServer(t)
	flags := []string{"--price", "4,20", "--price", "1,5", "--spend", "0.03", "--reply-tokens", "300"}
	args, whole := severalModels(t, server.URL, server.URL, flags...)
	startGeak(t, "", args...).expect(t, 0, "The cap in money ended the run")
	requests, log := server.reset(9), readLog(t, whole)
	if money := log.Usage().Money; money > journal.MoneyOf(0.03) || money < journal.MoneyOf(0.026) {
		t.Errorf("%v was spent", money)
	}

	args, dir := severalModels(t, server.URL, server.URL, flags...)
	p := startGeak(t, "", args...)
	<-server.holding
	_ = p.Process.Kill() // Wait tells
	_ = p.Wait()
	kept := len(slices.DeleteFunc(readLog(t, dir).Exchanges, func(e *journal.Exchange) bool { return e.Model == "builtin" }))
	server.reset(0)
	startGeak(t, "", "resume", dir, "--jobs", "1").expect(t, 0, "programs  valid")
	if asked := server.reset(0); asked != requests-kept || fileText(t, dir, "portfolio.gk") != fileText(t, whole, "portfolio.gk") {
		t.Errorf("%d replies were kept and %d asked, of %d", kept, asked, requests)
	}

	args, dir = severalModels(t, "", "", flags...)
	args[slices.Index(args, "a,b")] = "replay:" + whole
	startGeak(t, "", args...).expect(t, 0, "")
	if fileText(t, dir, "portfolio.gk") != fileText(t, whole, "portfolio.gk") || readLog(t, dir).Usage() != log.Usage() {
		t.Error("the replay differs")
	}
}

func TestNoAddressSeesAnothersKey(t *testing.T) {
	chat := newChatServer(t)
	var seen [2]atomic.Value
	var urls []string
	for i := range seen {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			seen[i].Store(r.Header.Get("Authorization"))
			chat.Config.Handler.ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)
		urls = append(urls, server.URL)
	}
	for before, want := range map[string]string{"unset OPENAI_API_KEY_2; ": "", "OPENAI_API_KEY_2=second ": "Bearer second"} {
		args, dir := severalModels(t, urls[0], urls[1], "--evals", "4")
		startGeak(t, before, args...).expect(t, 0, "")
		if seen[0].Load() != "Bearer "+secretKey || seen[1].Load() != want {
			t.Errorf("the keys were %q and %q", seen[0].Load(), seen[1].Load())
		}
		startGeak(t, "", "resume", dir, "--base-url", urls[0]).expect(t, 2, "once for each")
	}
	for flag, want := range map[string]string{"--model=a": "named twice", "--model=builtin": "one of several", "--base-url=" + urls[0]: "given 3 times"} {
		args, _ := severalModels(t, urls[0], urls[1], flag)
		startGeak(t, "", args...).expect(t, 2, want)
	}
}

func TestOneModelsOutageStopsTheRunThoughAnotherAnswers(t *testing.T) {
	down := newMeddledServer(t, func(w http.ResponseWriter, number int, _ []byte) bool {
		return number > 2 && refuseWith(w, 400, "credit balance is too low")
	})
	good := newChatServer(t)
	args, dir := severalModels(t, good.URL, down.URL, "--price", "10,10", "--price", "1,1")
	startGeak(t, "", args...).expect(t, 1, "status 400: credit balance")
	startGeak(t, "", "resume", dir, "--base-url", "", "--base-url", newChatServer(t).URL).expect(t, 0, "Mean gap")
}
